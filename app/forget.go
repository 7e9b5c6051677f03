package app

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"example.com/st/evidence"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type forgetCmd struct {
	Project string `placeholder:"DIR" help:"Forget this project's history. Its folder need not exist any more."`
	Before  string `placeholder:"TIME" help:"Forget what happened before a date, or an RFC 3339 time."`
	All     bool   `help:"Forget all history."`
	consent
}

func (*forgetCmd) Help() string {
	return "It leaves the agents' own logs alone, and does not read the forgotten part of them again.\n\nExample:\n\n  st forget --before 2026-07-01"
}

func (cmd *forgetCmd) horizon(c *console) (evidence.Horizon, error) {
	horizon := evidence.Horizon{Before: time.Now()}
	if cmd.All == (cmd.Project != "" || cmd.Before != "") {
		return horizon, usagef("say what to forget: --project DIR, --before DATE or both, or else --all")
	}
	if cmd.Before != "" {
		before, _, err := parseMoment("--before", cmd.Before)
		if err != nil {
			return horizon, err
		} else if before.Before(horizon.Before) {
			horizon.Before = before
		}
	}
	if cmd.Project == "" {
		return horizon, nil
	}
	// A folder that is gone must not stand for the checkout around it.
	dir, err := realDir(cmd.Project)
	if err == nil {
		horizon.Project = c.atlas.Locate(dir).Project
	} else {
		horizon.Project, err = filepath.Abs(cmd.Project)
	}
	return horizon, err
}

func (cmd *forgetCmd) Run(c *console) error {
	horizon, err := cmd.horizon(c)
	if err != nil {
		return err
	}
	// All that waits outside the archive comes in first, so that the preview is whole.
	_, surveyErr := c.survey(scope{})
	_, runsErr := c.runs("")
	if err := errors.Join(surveyErr, runsErr, c.store.DrainReports(), c.store.DrainSightings()); err != nil {
		return err
	}
	remaining := map[string]bool{}
	for _, agent := range c.agents {
		sources, _ := agent.Logs() // one that cannot be listed is scrubbed when it next can
		for _, source := range sources {
			remaining[agent.Name()+source.Key] = true
		}
	}
	exists := func(agent, key string) bool { return remaining[agent+key] }
	loss, err := c.store.Forget(horizon, exists, true)
	if err != nil {
		return err
	}
	if err := c.print(os.Stdout, func(p *style.Page) { view.Loss(p, horizon, cmd.Before != "", loss) }); err != nil || loss == (evidence.Loss{}) {
		return err
	}
	if approved, err := cmd.approve("Forget this for good?"); !approved {
		return err
	}
	if _, err = c.store.Forget(horizon, exists, false); err == nil {
		notef("forgotten; the agents' own logs are as they were")
	}
	return err
}
