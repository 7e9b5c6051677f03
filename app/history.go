package app

import (
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/scan"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type historyCmd struct {
	skillArg
	Limit int `default:"30" placeholder:"N" help:"Print the newest N activations, or all for 0 (default ${default}). JSON has all."`
	scopeFlags
	output
}

func (*historyCmd) Help() string {
	return "It covers all that is on record, unless --days is given.\n\nExample:\n\n  st history commit-style"
}

func (cmd *historyCmd) Run(c *console) error {
	history, project, err := c.history(cmd.scope, cmd.name())
	if err != nil {
		return err
	}
	return c.report(cmd.output, history, func(p *style.Page) { view.History(p, history, project, cmd.Limit) })
}

// history lists the activations of the named skill, or of all for no name, and gives the current project.
func (c *console) history(s scan.Scope, name string) (history diagnosis.History, project string, err error) {
	health, err := c.Scanner.Scan(s.WithLogs())
	if err != nil {
		return history, "", err
	}
	skills := health.Skills
	if name != "" {
		if skills, err = health.Named(name); err != nil {
			return history, "", err
		}
		history.Versions = diagnosis.ByVersion(health, skills)
	}
	history.History = health.History(skills, s.Since(health.Window))
	return history, health.Project, nil
}
