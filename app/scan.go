package app

import (
	"slices"

	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type scanCmd struct {
	Status  []health.Status   `enum:"healthy,misfiring,unknown,dormant,never-fired,disabled,shadowed,broken,orphan" placeholder:"STATUS" help:"Only these: ${enum}."`
	Source  []evidence.Source `enum:"user,project,nested,command,plugin,bundled,admin,synced,unknown" placeholder:"SOURCE" help:"Only these: ${enum}."`
	Sort    health.Order      `enum:"status,name,source,fires,engaged,ctx,body,last" default:"status" placeholder:"COLUMN" help:"Sort by: ${enum}."`
	ByAgent bool              `help:"Give a folder that several agents share a row for each."`
	All     bool              `help:"On a terminal, give every unused skill a row of its own."`
	scopeFlags
	output
}

func (*scanCmd) Help() string { return "Example:\n\n  st scan --status never-fired --sort ctx" }

func (cmd *scanCmd) Run(c *console) error {
	cmd.scope.Needs = !cmd.JSON // only the text says what pruning saves
	report, err := c.Scanner.Scan(cmd.scope)
	if err != nil {
		return err
	}
	shown := *report
	shown.Skills = slices.DeleteFunc(slices.Clone(report.Skills), func(v *health.SkillHealth) bool {
		return len(cmd.Status) > 0 && !slices.Contains(cmd.Status, v.Status) || len(cmd.Source) > 0 && !slices.Contains(cmd.Source, v.Source)
	})
	health.SortSkills(shown.Skills, cmd.Sort)
	return c.report(cmd.output, &shown, func(p *style.Page) {
		view.Health(p, report, shown.Skills, view.HealthOptions{
			Order: cmd.Sort, ByAgent: cmd.ByAgent, Bundled: slices.Contains(cmd.Source, evidence.SourceBundled),
			Short: p.Width > 0 && !cmd.All && len(cmd.Status)+len(cmd.Source) == 0,
		})
		view.NewPatterns(p, c.Patterns.Announce(report))
	})
}

type dormancyCmd struct {
	ByAgent bool `help:"Also list a skill that is idle in one agent and used in another."`
	All     bool `help:"On a terminal, give every unused skill a row of its own."`
	scopeFlags
	output
}

func (*dormancyCmd) Help() string { return "Example:\n\n  st dormancy --days 30" }

func (cmd *dormancyCmd) Run(c *console) error {
	cmd.scope.Needs = true
	health, err := c.Scanner.Scan(cmd.scope)
	if err != nil {
		return err
	}
	dormancy := health.Dormancy(cmd.ByAgent)
	return c.report(cmd.output, dormancy, func(p *style.Page) { view.Dormancy(p, health, dormancy, p.Width > 0 && !cmd.All) })
}

type budgetCmd struct {
	All    bool   `help:"List every skill, not only the largest."`
	Add    string `type:"path" placeholder:"PATH" help:"Show the listings as they would be with this skill, plugin or marketplace installed. Nothing in it is run."`
	Plugin string `placeholder:"NAME" help:"With --add, the plugin to take from a marketplace."`
	scopeFlags
	output
}

func (*budgetCmd) Help() string {
	return withAgent("It is about a session started in the current folder.\n\nExamples:\n\n  st budget --agent AGENT\n  st budget --add ~/Downloads/some-plugin")
}

func (cmd *budgetCmd) Run(c *console) error {
	if cmd.Plugin != "" && cmd.Add == "" {
		return engine.Usagef("--plugin needs --add with the marketplace's folder")
	}
	budgets, err := c.Skills.Budgets(cmd.scope, cmd.Add, cmd.Plugin)
	if err != nil {
		return err
	}
	return c.report(cmd.output, budgets, func(p *style.Page) { view.Budgets(p, budgets, cmd.All) })
}

type historyCmd struct {
	skillArg
	listFlags `kong:"set='limit=30',set='rows=newest N activations'"`
}

func (*historyCmd) Help() string {
	return "It covers all that is on record, unless --days is given.\n\nExample:\n\n  st history commit-style"
}

func (cmd *historyCmd) Run(c *console) error {
	history, project, err := c.Skills.History(cmd.scope, cmd.name())
	if err != nil {
		return err
	}
	return c.report(cmd.output, history, func(p *style.Page) { view.History(p, history, project, cmd.Limit) })
}
