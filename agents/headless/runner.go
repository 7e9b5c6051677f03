// Package headless runs an agent unseen, for a trigger test or a question, and leaves nothing behind.
package headless

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"example.com/st/agents"
)

// Runner launches one agent for one task. Close it after use.
type Runner struct {
	agent      agents.HeadlessAgent
	program    string
	task       agents.HeadlessTask
	invocation agents.Invocation
}

// New finds the agent's program and prepares its launches. It fills in the task's
// Scratch and Output.
func New(ctx context.Context, agent agents.HeadlessAgent, task agents.HeadlessTask) (*Runner, error) {
	program, err := exec.LookPath(agent.Name())
	if err != nil {
		return nil, fmt.Errorf("%s is needed for this, and `%s` is not on your PATH; install it, or choose another with --agent", agent.Title(), agent.Name())
	}
	if task.Scratch, err = os.MkdirTemp("", "st-ask-"); err != nil {
		return nil, err
	}
	if !task.TriggerTest {
		task.Dir = task.Scratch
	}
	r := &Runner{agent: agent, program: program, task: task}
	r.task.Output = func(args ...string) (string, error) {
		var output strings.Builder
		err := r.launch(ctx, args, "", func(line string) bool { output.WriteString(line + "\n"); return false })
		return output.String(), err
	}
	if r.invocation, err = agent.Headless(&r.task); err != nil {
		r.Close()
		return nil, fmt.Errorf("preparing %s: %w", agent.Title(), err)
	}
	return r, nil
}

// Prepared returns a runner for a launch that is already worked out. It has no files, and needs no Close.
func Prepared(agent agents.HeadlessAgent, program, dir string, invocation agents.Invocation) *Runner {
	return &Runner{agent: agent, program: program, task: agents.HeadlessTask{Dir: dir}, invocation: invocation}
}

// Notice says what a policy keeps running in the launches, if anything.
func (r *Runner) Notice() string { return r.invocation.Notice }

// Close removes the runner's files.
func (r *Runner) Close() { _ = os.RemoveAll(r.task.Scratch) }

// Run gives the agent a prompt, and stops it as soon as the turn ends or enough returns true.
func (r *Runner) Run(ctx context.Context, prompt string, enough func(*agents.HeadlessOutput) bool) (*agents.HeadlessOutput, error) {
	output := &agents.HeadlessOutput{Dir: r.task.Dir, Pending: map[string]string{}}
	known := false
	err := r.launch(ctx, r.invocation.Args, prompt, func(line string) bool {
		r.agent.ReadOutput(line, output)
		known = output.Ended || enough(output)
		return known
	})
	switch {
	case output.Failure != "":
		return output, errors.New(brief(output.Failure))
	case known:
		return output, nil
	case err == nil:
		err = errors.New("it exited without finishing the turn")
	}
	return output, err
}

// Answer puts a question to the model and returns its reply.
func (r *Runner) Answer(ctx context.Context, question string) (string, error) {
	// Agents replace @path with that file's content, and a question may quote untrusted text.
	output, err := r.Run(ctx, strings.ReplaceAll(question, "@", `\@`), func(*agents.HeadlessOutput) bool { return false })
	answer := strings.TrimSpace(strings.ReplaceAll(output.Answer, `\@`, "@"))
	if err == nil && answer == "" {
		err = errors.New("it said nothing")
	}
	return answer, err
}
