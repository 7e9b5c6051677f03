package app

import (
	"cmp"
	"context"
	"errors"

	"example.com/st/app/engine"
	"example.com/st/evidence/health"
	"example.com/st/tui"
)

type tuiCmd struct {
	scopeFlags
}

func (*tuiCmd) Help() string {
	return paragraphs(
		"When its output is not a terminal, it prints what st scan does.",
		examples("st --agent AGENT --days 30"),
	)
}

func (cmd *tuiCmd) Run(c *console) error {
	if !interactive() {
		return (&scanCmd{Sort: health.ByStatus, scopeFlags: cmd.scopeFlags}).Run(c)
	}
	_, windowErr := c.Window(cmd.scope)
	_, agentErr := c.PickAgents(cmd.Agent)
	origin, originErr := c.FindOrigin(cmd.Origin)
	if err := errors.Join(windowErr, agentErr, originErr); err != nil {
		return err
	}
	if len(cmd.Agent) > 1 {
		return engine.Usagef("the TUI shows one agent or all; give one --agent, and press a to change it")
	}
	query := tui.Query{Agent: cmp.Or(cmd.Agent...), Origin: origin, Days: cmd.scope.Days, Now: cmd.scope.Now}
	if cmd.Project != "" {
		query.Project = c.Place(cmd.scope).Project
	}
	return c.openTUI(tui.Options{Query: query})
}

func (c *console) openTUI(options tui.Options) error {
	hungUp, stop := untilHangUp()
	defer stop()
	return c.showTUI(hungUp, options)
}

// showTUI shows the TUI until the user quits or the terminal hangs up.
func (c *console) showTUI(hungUp context.Context, options tui.Options) error {
	pauseGC()
	watcher := c.NewWatcher()
	defer watcher.Close()
	backend := tuiBackend(c.Engine)
	backend.Watcher, options.Home = watcher, c.Env.Home
	err := tui.Run(hungUp, backend, options)
	if hungUp.Err() != nil {
		return exitStatus(statusHungUp)
	}
	return err
}

// tuiBackend hands an engine over to the TUI, which has the terminal to itself.
func tuiBackend(e *engine.Engine) tui.Backend {
	e.Notify, e.Scanner.ShowProgress, e.Scanner.KeepInventories = nil, nil, true
	return tui.Backend{
		Scanner: e.Scanner, Runs: e.Runs, Skills: e.Skills, Tests: e.Tests, Doctor: e.Doctor,
		Activity: e.Activity, Patterns: e.Patterns, Team: e.Team, Edits: tuiEdits{e}, Editor: editor,
	}
}
