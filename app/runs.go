package app

import (
	"errors"
	"fmt"
	"slices"

	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type runsCmd struct {
	Limit int `default:"30" placeholder:"N" help:"Print the newest N runs, or all for 0 (default ${default}). JSON has all."`
	scopeFlags
	output
}

func (*runsCmd) Help() string {
	return "It covers all runs, unless --days is given.\n\nExample:\n\n  st runs --project ."
}

func (cmd *runsCmd) Run(c *console) error {
	window, windowErr := c.Window(cmd.scope)
	place := c.Place(cmd.scope)
	if err := errors.Join(windowErr); err != nil {
		return err
	}
	runs, err := c.Runs.List("")
	if err != nil {
		return err
	}
	// A wrapped command is an agent here too.
	for _, name := range cmd.Agent {
		if _, err := c.Agent(name); err != nil && !slices.ContainsFunc(runs, func(run *evidence.Run) bool { return run.Agent == name }) {
			return err
		}
	}
	runs = slices.DeleteFunc(runs, func(run *evidence.Run) bool {
		otherAgent := len(cmd.Agent) > 0 && !slices.Contains(cmd.Agent, run.Agent)
		otherProject := cmd.Project != "" && run.Project != place.Project
		return otherAgent || otherProject || !window.HasHappened(run.Started) || run.Started.Before(cmd.scope.Since(window))
	})
	result := struct {
		Runs []*evidence.Run `json:"runs"`
	}{runs}
	return c.report(cmd.output, result, func(p *style.Page) { view.RunList(p, runs, cmd.Limit, c.Agents[0].Name()) })
}

type rmCmd struct {
	IDs []string `arg:"" name:"run" help:"The start of each run's id."`
}

func (*rmCmd) Help() string {
	return "The fires in the agent's own log still count.\n\nExample:\n\n  st rm k3x"
}

func (cmd *rmCmd) Run(c *console) error {
	var ids []string
	for _, prefix := range cmd.IDs {
		if prefix == "" {
			return engine.Usagef("give the id of the run to remove; `st runs` lists them")
		}
		run, err := c.Runs.Find(prefix)
		if err != nil {
			return err
		} else if run.Result == evidence.VerdictRunning {
			return fmt.Errorf("run %s is still in progress; end it first", run.ID)
		}
		ids = append(ids, run.ID)
	}
	if err := c.Store.RemoveRuns(ids); err != nil {
		return err
	}
	for _, id := range ids {
		notef("removed run %s", id)
	}
	return nil
}
