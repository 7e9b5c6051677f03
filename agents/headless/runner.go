// Package headless runs an agent unseen, for a trial or a question, and leaves nothing behind.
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

// Runner launches one agent for one errand. Close it after use.
type Runner struct {
	asker      agents.Asker
	program    string
	errand     agents.Errand
	invocation agents.Invocation
}

// New finds the agent's program and prepares its launches. It fills in the errand's
// Scratch and Output.
func New(ctx context.Context, asker agents.Asker, errand agents.Errand) (*Runner, error) {
	program, err := exec.LookPath(asker.Name())
	if err != nil {
		return nil, fmt.Errorf("%s is needed for this, and `%s` is not on your PATH; install it, or choose another with --agent", asker.Title(), asker.Name())
	}
	if errand.Scratch, err = os.MkdirTemp("", "st-ask-"); err != nil {
		return nil, err
	}
	if !errand.Trial {
		errand.Dir = errand.Scratch
	}
	r := &Runner{asker: asker, program: program, errand: errand}
	r.errand.Output = func(args ...string) (string, error) {
		var output strings.Builder
		err := r.launch(ctx, args, "", func(line string) bool { output.WriteString(line + "\n"); return false })
		return output.String(), err
	}
	if r.invocation, err = asker.Headless(&r.errand); err != nil {
		r.Close()
		return nil, fmt.Errorf("preparing %s: %w", asker.Title(), err)
	}
	return r, nil
}

// Prepared returns a runner for a launch that is already worked out. It has no files, and needs no Close.
func Prepared(asker agents.Asker, program, dir string, invocation agents.Invocation) *Runner {
	return &Runner{asker: asker, program: program, errand: agents.Errand{Dir: dir}, invocation: invocation}
}

// Notice says what a policy keeps running in the launches, if anything.
func (r *Runner) Notice() string { return r.invocation.Notice }

// Close removes the runner's files.
func (r *Runner) Close() { _ = os.RemoveAll(r.errand.Scratch) }

// Run gives the agent a prompt, and stops it as soon as the turn ends or enough returns true.
func (r *Runner) Run(ctx context.Context, prompt string, enough func(*agents.Hearing) bool) (*agents.Hearing, error) {
	heard := &agents.Hearing{Dir: r.errand.Dir, Pending: map[string]string{}}
	known := false
	err := r.launch(ctx, r.invocation.Args, prompt, func(line string) bool {
		r.asker.Hear(line, heard)
		known = heard.Ended || enough(heard)
		return known
	})
	switch {
	case heard.Failure != "":
		return heard, errors.New(brief(heard.Failure))
	case known:
		return heard, nil
	case err == nil:
		err = errors.New("it exited without finishing the turn")
	}
	return heard, err
}

// Answer puts a question to the model and returns its reply.
func (r *Runner) Answer(ctx context.Context, question string) (string, error) {
	// Agents replace @path with that file's content, and a question may quote untrusted text.
	heard, err := r.Run(ctx, strings.ReplaceAll(question, "@", `\@`), func(*agents.Hearing) bool { return false })
	answer := strings.TrimSpace(strings.ReplaceAll(heard.Answer, `\@`, "@"))
	if err == nil && answer == "" {
		err = errors.New("it said nothing")
	}
	return answer, err
}
