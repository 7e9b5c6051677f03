package app

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/matrix"
	"example.com/st/evidence/scan"
	"example.com/st/probe"
	"example.com/st/tui"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// traceFlags are the flags that `st run` and `st watch` share.
type traceFlags struct {
	Note  string `short:"n" placeholder:"TEXT" help:"Keep a note with the run."`
	Probe string `enum:"auto,inotify,fs_usage,none" default:"auto" placeholder:"NAME" help:"What watches file reads: ${enum}. fs_usage is for macOS, and needs sudo."`
	NoTUI bool   `name:"no-tui" help:"Print a summary afterwards, and do not open the TUI."`
}

func (f traceFlags) probe() string {
	switch f.Probe {
	case "auto":
		return probe.Default
	case "none":
		return evidence.NoProbe
	}
	return f.Probe
}

type runCmd struct {
	Mode               *evidence.Mode `enum:"full,passive_reflection,passive_only" placeholder:"MODE" help:"What the model is asked: full (the default), passive_reflection or passive_only."`
	Reflect            bool           `help:"Ask for a reflection after the agent exits. This spends a model turn."`
	Expect             []string       `placeholder:"SKILL" help:"Fail unless this skill fires. The mode then defaults to passive_only."`
	ExpectNot          []string       `placeholder:"SKILL" help:"Fail if this skill fires."`
	Agent              string         `placeholder:"NAME" help:"The agent that a wrapper script launches."`
	InstructionProfile string         `enum:"auto,agents,claude-code" default:"auto" placeholder:"NAME" help:"The skills to watch for an unknown agent: agents or claude-code (default: both)."`
	traceFlags
	Command []string `arg:"" passthrough:"partial" help:"The agent and its own arguments."`
}

func (*runCmd) Help() string {
	return "Everything after the agent's name is the agent's.\n\nExamples:\n\n  st run claude\n" +
		"  st run --expect release-notes claude -p 'draft the release notes'"
}

func (cmd *runCmd) expects() bool { return len(cmd.Expect)+len(cmd.ExpectNot) > 0 }

func (cmd *runCmd) mode() evidence.Mode {
	switch {
	case cmd.Mode != nil:
		return *cmd.Mode
	case cmd.expects():
		return evidence.ModePassive
	}
	return evidence.ModeFull
}

func (cmd *runCmd) Run(c *console) error {
	argv := afterDashes(cmd.Command)
	if len(argv) == 0 {
		return engine.Usagef("name the agent to run: st run claude")
	}
	if i := slices.IndexFunc(cmd.Expect, func(name string) bool { return slices.Contains(cmd.ExpectNot, name) }); i >= 0 {
		return engine.Usagef("%q is given to both --expect and --expect-not", cmd.Expect[i])
	}
	agent, err := c.Agent(cmp.Or(cmd.Agent, filepath.Base(argv[0])))
	if err != nil && cmd.Agent != "" {
		return err
	}
	child, err := probe.Find(argv)
	if err != nil {
		notef("%s cannot be run: %v; check that it is installed and on your PATH", argv[0], errors.Unwrap(err))
		return exitStatus(probe.StartStatus(err))
	}
	l := &launch{cmd: cmd, child: child, agent: agent}
	l.tracer, _ = agent.(agents.Tracer)
	l.wrapped = agent != nil && agent.Name() != filepath.Base(argv[0])
	if l.tracer != nil && !l.wrapped && l.tracer.StartsNoSession(argv[1:]) {
		if cmd.expects() {
			return errors.New("could not observe any skill: these arguments start no session that st can trace")
		}
		return l.child.Exec()
	}
	facts, recording, status := l.run(c)
	var unmet []string
	if recording != nil {
		unmet = matrix.Unmet(facts, recording, cmd.Expect, cmd.ExpectNot)
		c.showFinished(recording, cmd.NoTUI || cmd.expects())
		for _, warning := range matrix.Unknown(facts, cmd.ExpectNot) {
			notef("--expect-not: %s", warning)
		}
	} else if cmd.expects() {
		unmet = []string{"could not observe any skill: the run was not traced"}
	}
	for _, failure := range unmet {
		notef("%s", failure)
	}
	if status == 0 && len(unmet) > 0 {
		status = statusFailed
	}
	return exitStatus(status)
}

// showFinished shows a run that has just ended. The summary goes to stderr, as stdout is the agent's.
func (c *console) showFinished(recording *runs.Recording, noTUI bool) {
	_ = c.print(os.Stderr, func(p *style.Page) { // the run is kept, and its status is the agent's
		p.Raw("")
		view.RunSummary(p, recording)
		view.NewPatterns(p, c.unannouncedPatterns(func() (*health.Health, error) { return c.Scanner.Scan(scan.Scope{}) }))
	})
	// The summary stays in the scrollback. Someone who has ended the agent by a signal wants their shell back.
	signalled := recording.ExitCode != nil && *recording.ExitCode > 128
	if noTUI || signalled || !interactive() || !c.Runs.Archived(recording.ID) {
		return
	}
	if err := c.openTUI(tui.Options{Run: recording.ID}); err != nil {
		notef("%v", err)
	}
}
