package agents

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// Asker is an agent that st can run headless, on the user's own account. Such a run
// cannot change the user's files, starts no hook or MCP server, and leaves no session.
type Asker interface {
	Agent
	// Headless says how to start the agent, which gets its prompt on standard input.
	// The answer serves any number of launches, also at once.
	Headless(errand *Errand) (Invocation, error)
	// Hear takes in one line of what a launch prints.
	Hear(line string, heard *Hearing)
}

// Errand is what an agent is started headless for.
type Errand struct {
	// Trial gives the model its skills and the means to read the project. Without it
	// the model is only asked a question, and gets neither.
	Trial bool
	// Dir is where the agent starts. For a question it is Scratch.
	Dir string
	// Scratch is a private folder, which is removed afterwards.
	Scratch string
	// Model is empty for the user's default.
	Model string
	// Output returns what the agent's program prints for arguments that call no model.
	Output func(args ...string) (string, error)
}

// Invocation is the arguments of a launch, and the NAME=value pairs that it adds.
type Invocation struct {
	Args, Env []string
}

// Hearing is what a headless launch has said so far.
type Hearing struct {
	// Dir is where the agent works.
	Dir string
	// Answer is the model's last words.
	Answer string
	// Loaded are the skills that the model has loaded, and Calls counts its tool calls that have ended.
	Loaded []Load
	Calls  int
	// Pending has the skills that were called for and have not loaded yet, by the call's id.
	Pending map[string]string
	// Ended is set when the turn is over, and Failure when it ended badly.
	Ended   bool
	Failure string
}

// Settle notes how a call came out. It does nothing unless the call is pending.
func (h *Hearing) Settle(call string, loaded bool) {
	if name, pending := h.Pending[call]; pending && loaded {
		h.Loaded = append(h.Loaded, Load{Name: name})
	}
	delete(h.Pending, call)
}

// Load names a skill as a headless agent does. Either field may be empty.
type Load struct {
	Name, Path string
}

// Runner launches one agent for one errand. Close it after use.
type Runner struct {
	asker      Asker
	program    string
	errand     Errand
	invocation Invocation
}

// NewRunner finds the agent's program and prepares its launches. It fills in the errand's
// Scratch and Output.
func NewRunner(ctx context.Context, asker Asker, errand Errand) (*Runner, error) {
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

// Close removes the runner's files.
func (r *Runner) Close() { _ = os.RemoveAll(r.errand.Scratch) }

// Run gives the agent a prompt, and stops it as soon as the turn ends or enough returns true.
func (r *Runner) Run(ctx context.Context, prompt string, enough func(*Hearing) bool) (*Hearing, error) {
	heard := &Hearing{Dir: r.errand.Dir, Pending: map[string]string{}}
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
	heard, err := r.Run(ctx, strings.ReplaceAll(question, "@", `\@`), func(*Hearing) bool { return false })
	answer := strings.TrimSpace(strings.ReplaceAll(heard.Answer, `\@`, "@"))
	if err == nil && answer == "" {
		err = errors.New("it said nothing")
	}
	return answer, err
}
