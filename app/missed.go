package app

import (
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type missedCmd struct {
	skillArg
	Limit int `default:"20" placeholder:"N" help:"Print the newest N turns, or all for 0 (default ${default}). JSON has all."`
	scopeFlags
	output
}

func (*missedCmd) Help() string {
	return "It reads your prompts from the agents' logs, and stores none. It covers all the logs that remain, unless --days is given.\n\n" +
		"Example:\n\n  st missed release-notes"
}

func (cmd *missedCmd) Run(c *console) error {
	report, err := c.Scanner.Scan(cmd.scope.WithLogsSince(cmd.scope.Since))
	if err != nil {
		return err
	}
	var named []*health.SkillHealth
	if name := cmd.name(); name != "" {
		if named, err = report.Named(name); err != nil {
			return err
		}
	}
	missed := c.Scanner.Missed(report, cmd.scope.Since(report.Window))
	if named != nil {
		missed = missed.Of(named...)
	}
	return c.report(cmd.output, missed, func(p *style.Page) { view.Missed(p, missed, cmd.Limit) })
}

// pastPrompts is the flag that lets a diagnosis read what the user typed.
type pastPrompts struct {
	Prompts bool `help:"Also read your past prompts from the logs, for turns that a skill fitted and missed."`
}

// widen asks for the logs that the flag needs.
func (p pastPrompts) widen(s scan.Scope) scan.Scope {
	if p.Prompts {
		return s.WithLogsSince(s.Since)
	}
	return s
}

// addHints adds the missed turns to a case as leads, and returns them. Without the flag it returns nil.
func (p pastPrompts) addHints(c *console, found *diagnosis.Case, s scan.Scope) *triggers.Missed {
	if !p.Prompts {
		return nil
	}
	missed := c.Scanner.Missed(found.Health, s.Since(found.Health.Window))
	found.AddMissed(missed)
	return missed
}
