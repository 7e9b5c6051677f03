package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/scratch"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/fixtures/demo"
	"example.com/st/tui"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type demoCmd struct {
	Keep string `placeholder:"DIR" help:"Make the demo's home in this new folder and leave it there, to try other commands on."`
}

func (*demoCmd) Help() string {
	return paragraphs(
		"It works in a temporary home folder, calls no model, and touches none of your own files.",
		examples("st demo"),
	)
}

func (cmd *demoCmd) Run() error {
	// The temporary home must go even after Ctrl-C.
	ctx, stop := engine.Interruptible()
	defer stop()
	hungUp, stopWaiting := untilHangUp()
	defer stopWaiting()
	home, err := cmd.makeHome()
	if cmd.Keep == "" && home.Dir != "" {
		defer scratch.Remove(home.Dir)
	}
	if err != nil {
		return err
	}
	notef("this is a demo: the history is invented, and the agent is a built-in script that calls no model")
	err = errors.Join(playDemo(ctx, home, evidence.ModePassive, "before the edit", false), home.Edit())
	if err == nil {
		err = playDemo(ctx, home, evidence.ModeFull, "demo: scripted agent", true)
	}
	if hungUp.Err() != nil {
		return exitStatus(statusHungUp)
	} else if err != nil {
		return err
	}
	if cmd.Keep != "" {
		defer notef("to go on with it: cd %s && env -i HOME=%s TERM=\"$TERM\" PATH=\"$PATH\" st", wording.ShellQuote(home.Project()), wording.ShellQuote(home.Dir))
	}
	c := newConsole(agents.Env{Home: home.Dir, Getenv: func(string) string { return "" }}, home.Project())
	recording, err := c.Runs.Recording("")
	if err != nil {
		return err
	}
	if interactive() {
		if err := c.showTUI(hungUp, tui.Options{Label: "demo", Pointer: "The run that you just watched was traced: press 2 for what it really used."}); err != nil {
			return err
		}
		return c.print(os.Stdout, func(p *style.Page) {
			p.Raw("")
			view.RunSummary(p, recording)
			p.Next("st", "shows your own skills")
		})
	}
	if err := (&scanCmd{Sort: health.ByStatus}).Run(c); err != nil {
		return err
	}
	return c.print(os.Stdout, func(p *style.Page) {
		p.Raw("")
		view.RunHeader(p, recording)
		p.Gap()
		view.Matrix(p, recording, false)
	})
}

func (cmd *demoCmd) makeHome() (home demo.Home, err error) {
	dir := cmd.Keep
	if dir == "" {
		dir, err = os.MkdirTemp("", "st-demo-")
	} else {
		err = os.Mkdir(dir, 0o700)
	}
	if err == nil {
		home.Dir, err = engine.AbsRealPath(dir)
	}
	if err != nil {
		return home, fmt.Errorf("the demo needs a new folder of its own: %w", err)
	}
	home.Now = time.Now()
	return home, home.Build()
}

// playDemo traces the scripted agent with the real `st run`.
func playDemo(ctx context.Context, home demo.Home, mode evidence.Mode, note string, show bool) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	run := exec.CommandContext(ctx, self, "run", "--quiet", "--mode", string(mode), "--note", note, "--agent", demo.Agent, self, "demo-agent")
	// A run that is told to end cleans up after itself, which one that is killed cannot.
	run.Cancel, run.WaitDelay = func() error { return run.Process.Signal(syscall.SIGHUP) }, 5*time.Second
	run.Dir, run.Env = home.Project(), []string{"HOME=" + home.Dir}
	for _, name := range []string{"PATH", "TERM", "NO_COLOR", "TZ", "TMPDIR"} {
		if value, set := os.LookupEnv(name); set {
			run.Env = append(run.Env, name+"="+value)
		}
	}
	if show && interactive() {
		run.Stdin, run.Stdout, run.Stderr = os.Stdin, os.Stdout, os.Stderr
		err = run.Run()
	} else if said, failure := run.CombinedOutput(); failure != nil {
		err = fmt.Errorf("%w\n%s", failure, said)
	}
	if err != nil {
		return fmt.Errorf("the demo's run did not finish: %w", err)
	}
	return nil
}

// demoAgentCmd is the scripted agent, which `st demo` starts.
type demoAgentCmd struct{}

func (*demoAgentCmd) Run(c *console) error {
	home := demo.Home{Dir: c.Env.Home, Now: time.Now()}
	if c.Dir != filepath.Clean(home.Project()) {
		return engine.Usagef("only `st demo` starts this")
	}
	return home.Play(os.Stdout, isTerminal(os.Stdout))
}
