package app

import (
	"time"

	"example.com/st/evidence/diagnosis"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type historyCmd struct {
	skillArg
	Limit int `default:"30" placeholder:"N" help:"Print the newest N activations, or all for 0 (default ${default}). JSON has all."`
	scope
	output
}

func (*historyCmd) Help() string {
	return "It covers all that is on record, unless --days is given.\n\nExample:\n\n  st history commit-style"
}

func (cmd *historyCmd) Run(c *console) error {
	health, err := c.health(cmd.scope)
	if err != nil {
		return err
	}
	skills := health.Skills
	if name := cmd.name(); name != "" {
		if skills, err = health.Named(name); err != nil {
			return err
		}
	}
	var since time.Time
	if cmd.Days != nil {
		since = health.Start()
	}
	history := diagnosis.History{History: health.History(skills, since)}
	if cmd.name() != "" {
		history.Versions = diagnosis.ByVersion(health, skills)
	}
	return c.report(cmd.output, history, func(p *style.Page) { view.History(p, history, health.Project, cmd.Limit) })
}
