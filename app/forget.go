package app

import (
	"os"
	"path/filepath"
	"time"

	"example.com/st/agents/edit"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/forget"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type forgetCmd struct {
	Project string `placeholder:"DIR" help:"Forget what was done at or below this folder, except in other repositories. It need not exist any more."`
	Origin  string `placeholder:"ID" help:"Forget what was imported from one machine; st origins lists them."`
	Before  string `placeholder:"TIME" help:"Forget what happened before a date or a time, such as 2027-01-31 or 2027-01-31T09:00:00Z."`
	All     bool   `help:"Forget all history."`
	consent
}

func (*forgetCmd) Help() string {
	return paragraphs(
		"It leaves the agents' own logs alone, but never reads the forgotten part of them again.",
		examples("st forget --before 2026-07-01"),
	)
}

func (cmd *forgetCmd) rule(c *console) (forget.Rule, error) {
	rule := forget.Rule{}
	if cmd.All == (cmd.Project != "" || cmd.Origin != "" || cmd.Before != "") || cmd.Project != "" && cmd.Origin != "" {
		return rule, engine.Usagef("say what to forget: --project DIR or --origin ID, --before DATE or both, or else --all")
	}
	if cmd.Before != "" {
		before, _, err := parseMoment("--before", cmd.Before)
		if err != nil {
			return rule, err
		}
		rule.Before = evidence.Earlier(time.Now(), before)
	}
	if cmd.Origin != "" {
		origin, err := c.FindOrigin(cmd.Origin)
		if rule.Folder = forget.OriginFolder(origin.ID); origin.Local {
			note("that is this machine, whose own history goes only with --project, --before or --all; this covers what was imported from a copy of its store")
		}
		return rule, err
	}
	if cmd.Project == "" {
		return rule, nil
	}
	folder, err := filepath.Abs(cmd.Project)
	rule.Folder = edit.Resolve(folder)
	return rule, err
}

func (cmd *forgetCmd) Run(c *console) error {
	rule, err := cmd.rule(c)
	if err != nil {
		return err
	}
	preview, apply, err := c.History.PlanForget(rule)
	if err != nil {
		return err
	}
	nothing := preview.Counts == forget.Counts{}
	if err := c.print(os.Stdout, func(p *style.Page) { view.Forget(p, rule, preview) }); err != nil || nothing && !cmd.Yes {
		return err
	}
	if approved, err := cmd.approve("Forget this for good?"); !approved {
		return err
	}
	if err = apply(); err == nil && !nothing {
		notef("forgotten; the agents' own logs are as they were")
	}
	return err
}
