package engine

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/st/agents"
	"example.com/st/agents/headless"
	"example.com/st/evidence/wording"
)

// questionTime is how long an agent has to answer a question.
const questionTime = 3 * time.Minute

const questionsAtOnce = 4

// headlessAgent returns the first of the named agents that st can run headless and whose program
// is installed. With no names it chooses among all, those in use first.
func (m *Machine) headlessAgent(names ...string) (agents.HeadlessAgent, error) {
	candidates := m.Agents
	if len(names) > 0 {
		candidates = nil
	}
	for _, name := range names {
		agent, err := m.Agent(name)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, agent)
	}
	var best agents.HeadlessAgent
	bestFit := -1
	for _, agent := range candidates {
		headlessAgent, ok := agent.(agents.HeadlessAgent)
		if !ok {
			continue
		}
		fit := 0
		if _, err := exec.LookPath(agent.Name()); err == nil {
			fit += 2
		}
		if agents.Present(agent) {
			fit++
		}
		if fit > bestFit {
			best, bestFit = headlessAgent, fit
		}
	}
	if best == nil {
		return nil, fmt.Errorf("st cannot run %s headless, or not without letting it act; choose another with --agent", candidates[0].Title())
	}
	return best, nil
}

// reply is the answer to one question, or why there is none.
type reply struct {
	text string
	err  error
}

// ask puts each question to the user's own agent, the first of those named or else any, with
// no tools and no trace in its history. These are paid calls, so it first says what they are
// for. It fails if the agent answers none.
func (m *Machine) ask(agentNames []string, purpose string, questions ...string) ([]reply, error) {
	agent, err := m.headlessAgent(agentNames...)
	if err != nil {
		return nil, err
	}
	ctx, stop := Interruptible()
	defer stop()
	runner, err := headless.New(ctx, agent, agents.HeadlessTask{})
	if err != nil {
		return nil, err
	}
	defer runner.Close()
	m.notef("asking %s for %s: %s on your account", agent.Title(), purpose, wording.Count(len(questions), "paid call"))
	m.sayRestriction(runner)
	replies := make([]reply, len(questions))
	var group errgroup.Group
	group.SetLimit(questionsAtOnce)
	for i, question := range questions {
		group.Go(func() error {
			limited, cancel := withTimeLimit(ctx, questionTime)
			defer cancel()
			replies[i].text, replies[i].err = runner.Answer(limited, question)
			return replies[i].err
		})
	}
	switch err := group.Wait(); {
	case ctx.Err() != nil:
		return nil, ErrInterrupted
	case err != nil && !slices.ContainsFunc(replies, func(r reply) bool { return r.err == nil }):
		return nil, fmt.Errorf("%s gave no answer: %w", agent.Title(), err)
	}
	return replies, nil
}

// sayRestriction tells the user what a policy keeps running in a runner's launches.
func (m *Machine) sayRestriction(runner *headless.Runner) {
	if text := runner.Notice(); text != "" {
		m.notef("%s", text)
	}
}

func withTimeLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, errors.New("timed out after "+limit.String()))
}
