package app

import (
	"cmp"
	"os"
	"slices"

	"example.com/st/agents"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/probe"
	"example.com/st/tui"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// traceFlags are the flags that `st run` and `st watch` share.
type traceFlags struct {
	Note  string `short:"n" placeholder:"TEXT" help:"Keep a note with the run."`
	Probe string `enum:"auto,inotify,fs_usage,none" default:"auto" placeholder:"NAME" help:"How to see which files are read: ${enum}. fs_usage is for macOS, and needs sudo."`
	TUI   *bool  `name:"tui" negatable:"" help:"Open the interactive view after the summary (default: yes, or as in config.toml)."`
}

func (f traceFlags) options(started func(*runs.Plan)) engine.TraceOptions {
	probes := map[string]string{"auto": probe.Default, "none": evidence.NoProbe}
	return engine.TraceOptions{Note: f.Note, Probe: cmp.Or(probes[f.Probe], f.Probe), Started: started}
}

func (f traceFlags) opensTUI(byDefault bool) bool { return *cmp.Or(f.TUI, &byDefault) }

type runCmd struct {
	Mode               *evidence.Mode `enum:"full,passive_reflection,passive_only" placeholder:"MODE" help:"What the model is asked: full, passive_reflection or passive_only (default: full, or as in config.toml)."`
	Quiet              bool           `short:"q" help:"Record the run without a summary, a question or the interactive view."`
	Reflect            bool           `help:"After the agent exits, ask the model for its account of the task. This is a paid call."`
	Expect             []string       `placeholder:"SKILL" help:"Fail unless this skill fires. The mode then defaults to passive_only."`
	ExpectNot          []string       `placeholder:"SKILL" help:"Fail if this skill fires."`
	Agent              string         `placeholder:"NAME" help:"Which agent it is, if you start it through a script."`
	InstructionProfile string         `enum:"auto,${profiles}" default:"auto" placeholder:"NAME" help:"For an agent that st does not know, whose skill folders to watch: ${profiles} (default: all)."`
	traceFlags
	Command []string `arg:"" passthrough:"partial" help:"The agent and its own arguments."`
}

func (*runCmd) Help() string {
	return paragraphs(
		"It starts the agent as usual. When the agent exits, st sets what it observed beside what the model said that it used, in a table "+
			"called the matrix. Everything after the agent's name is passed to the agent.",
		"By default (--mode full) the model is asked to declare each skill as it uses it, and to reflect: to give its own account of the "+
			"task. passive_reflection asks only for that account, and passive_only asks nothing.",
		runOrWatch,
		examples("st run AGENT", "st run --expect release-notes AGENT -p 'draft the release notes'"),
	)
}

func (cmd *runCmd) expects() bool { return len(cmd.Expect)+len(cmd.ExpectNot) > 0 }

func (cmd *runCmd) mode(configured evidence.Mode) evidence.Mode {
	switch {
	case cmd.Mode != nil:
		return *cmd.Mode
	case cmd.expects():
		return evidence.ModePassive
	}
	return configured
}

func (cmd *runCmd) Run(c *console) error {
	argv := afterDashes(cmd.Command)
	if len(argv) == 0 {
		return engine.Usagef("name the agent to run: st run %s", c.Agents[0].Name())
	}
	if i := slices.IndexFunc(cmd.Expect, func(name string) bool { return slices.Contains(cmd.ExpectNot, name) }); i >= 0 {
		return engine.Usagef("%q is given to both --expect and --expect-not", cmd.Expect[i])
	}
	settings, _ := c.ConfigAt(c.Here()) // a fault in it never stops the agent
	options := engine.LaunchOptions{
		TraceOptions: cmd.options(func(plan *runs.Plan) { note(view.Announcement(plan)) }),
		Argv:         argv, Agent: cmd.Agent, Mode: cmd.mode(settings.RunMode), Reflect: cmd.Reflect, Profile: cmd.InstructionProfile,
		Expect: cmd.Expect, ExpectNot: cmd.ExpectNot, Terminal: interactive(), OfferInstall: c.offerInstall,
	}
	if cmd.Quiet {
		options.Quiet, options.Started, options.OfferInstall = true, func(*runs.Plan) {}, nil
	}
	outcome, err := c.Runs.Launch(options)
	if err != nil {
		return err
	}
	if run := outcome.Recording; run != nil && !cmd.Quiet {
		// With no skill to show, the TUI would only hide a headless answer, or an error.
		empty := !slices.ContainsFunc(run.Matrix, func(row runs.MatrixRow) bool { return row.Verdict.Judged() })
		c.showFinished(run, cmd.opensTUI(settings.RunTUI && !cmd.expects() && (!empty || !outcome.Headless && outcome.Status == 0)))
	}
	for _, warning := range outcome.Unknown {
		notef("--expect-not: %s", warning)
	}
	for _, failure := range outcome.Unmet {
		note(failure)
	}
	return cmp.Or(exitStatus(outcome.Status), failedIf(len(outcome.Unmet) > 0))
}

func (c *console) offerInstall(agent agents.Agent) (declined bool) {
	notef("%s takes no server or hook for a single run, so st has to be in its settings to trace it fully", agent.Title())
	wrote, err := c.register([]string{agent.Name()}, true, nil, consent{})
	if err != nil {
		note(err.Error())
	} else if !wrote {
		notef("st will not ask again; `st install --agent %s` registers it", agent.Name())
	}
	return err == nil && !wrote
}

// showFinished shows a run that has just ended. The summary goes to stderr, as stdout is the agent's.
func (c *console) showFinished(recording *runs.Recording, opensTUI bool) {
	_ = c.print(os.Stderr, func(p *style.Page) { // the run is kept, and its status is the agent's
		p.Raw("")
		view.RunSummary(p, recording)
		p.Next("st show "+recording.ID, "has the timeline")
		view.NewPatterns(p, c.Patterns.Announce(nil))
	})
	// The summary stays in the scrollback. Someone who has ended the agent by a signal wants their shell back.
	signalled := recording.ExitCode != nil && *recording.ExitCode > 128
	if !opensTUI || signalled || !interactive() || !c.Runs.Archived(recording.ID) {
		return
	}
	if err := c.openTUI(tui.Options{Run: recording.ID}); err != nil {
		notef("%v", err)
	}
}

type watchCmd struct {
	agentFlag
	Project string `placeholder:"DIR" help:"The project to watch (default: this one)."`
	traceFlags
}

func (*watchCmd) Help() string {
	return paragraphs(
		"It records a run of whichever agents work in the project, and asks the model nothing.",
		runOrWatch,
		examples("st watch --note 'after the rewrite'"),
	)
}

func (cmd *watchCmd) Run(c *console) error {
	dir, err := folderFlag("--project", cmd.Project)
	if err != nil {
		return err
	}
	ended, stop := engine.Interruptible()
	defer stop()
	options := cmd.options(func(plan *runs.Plan) { notef("watching %s; Ctrl-C ends the run", plan.Run.Project) })
	recording, err := c.Runs.Watch(ended, scan.Scope{Agents: cmd.Agent, Project: dir}, options, func(run *evidence.Run, uses []runs.Event) {
		_ = c.print(os.Stderr, func(p *style.Page) { view.EventLines(p, run, uses) })
	})
	if stop(); err == nil {
		settings, _ := c.ConfigAt(c.Here()) // the scan has reported a fault
		c.showFinished(recording, cmd.opensTUI(settings.RunTUI))
	}
	return err
}
