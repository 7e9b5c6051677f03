package app

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"example.com/st/agents"
)

// questionTime is how long an agent has to answer a question.
const questionTime = 3 * time.Minute

// asker returns the first of the named agents that st can run headless and whose program
// is installed. With no names it chooses among all, those in use first.
func (c *console) asker(names ...string) (agents.Asker, error) {
	candidates := c.agents
	if len(names) > 0 {
		candidates = nil
	}
	for _, name := range names {
		agent, err := c.agent(name)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, agent)
	}
	var best agents.Asker
	bestFit := -1
	for _, agent := range candidates {
		asker, ok := agent.(agents.Asker)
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
			best, bestFit = asker, fit
		}
	}
	if best == nil {
		return nil, fmt.Errorf("st cannot run %s headless without letting it act; choose another with --agent", candidates[0].Title())
	}
	return best, nil
}

// ask puts one question to the user's own agent, with no tools and no trace in its
// history. It is a paid call, so it says so first.
func (c *console) ask(asker agents.Asker, question string) (string, error) {
	ctx, stop := interruptible()
	defer stop()
	ctx, cancel := withTimeLimit(ctx, questionTime)
	defer cancel()
	runner, err := agents.NewRunner(ctx, asker, agents.Errand{})
	if err != nil {
		return "", err
	}
	defer runner.Close()
	notef("asking %s: 1 paid call on your account", asker.Title())
	answer, err := runner.Answer(ctx, question)
	if err != nil {
		return "", fmt.Errorf("%s gave no answer: %w", asker.Title(), err)
	}
	return answer, nil
}

// interruptible ends when st is told to stop, so that it can stop the agents that it started.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
}

func withTimeLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, errors.New("timed out after "+limit.String()))
}
