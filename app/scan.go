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
	Status  []health.Status   `enum:"healthy,misfiring,unknown,dormant,never-fired,disabled,shadowed,broken,orphan" placeholder:"STATUS" help:"Only skills with this status: ${enum}."`
	Source  []evidence.Source `enum:"user,project,nested,command,workflow,plugin,bundled,admin,synced,unknown" placeholder:"SOURCE" help:"Only skills that come from here: ${enum}."`
	Sort    health.Order      `enum:"status,name,source,fires,engaged,ctx,body,last" default:"status" placeholder:"COLUMN" help:"Sort by: ${enum}."`
	ByAgent bool              `help:"If several agents share a skill, show a row for each agent."`
	All     bool              `help:"List every unused skill. On a terminal, a long list is otherwise summed up."`
	scopeFlags
	output
}

func (*scanCmd) Help() string {
	return paragraphs(
		"It reads the skills and logs that your agents already have, so it needs no set-up.",
		"FIRES counts the times that a skill was loaded. ENGAGED counts the messages that the model then wrote with it. CTX is the tokens "+
			"that its name and description add to every request, used or not. A skill is dormant if it has not fired in the last 14 days (see "+
			"--days), and misfiring if the model loads it and then does almost nothing with it.",
		scanOrDormancy,
		examples("st scan", "st scan --status never-fired --sort ctx"),
	)
}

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
	ByAgent bool `help:"Also list skills that one agent uses and another does not."`
	All     bool `help:"List every unused skill. On a terminal, a long list is otherwise summed up."`
	scopeFlags
	output
}

func (*dormancyCmd) Help() string {
	return paragraphs(
		"These are the skills that have not fired in the last 14 days (see --days), or ever. To stop paying for them, run st off --dormant.",
		scanOrDormancy,
		examples("st dormancy --days 30"),
	)
}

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
	return paragraphs(
		"An agent sends the model a listing of its skills' names and descriptions, and cuts it short if it is too long. This shows the "+
			"listing of a session started in the current folder, and how to make it fit.",
		examples("st budget --agent AGENT", "st budget --add ~/Downloads/some-plugin"),
	)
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
	listFlags `kong:"set='limit=30',set='rows=newest N uses'"`
}

func (*historyCmd) Help() string {
	return paragraphs(
		coversAll,
		historyOrDetail,
		examples("st history", "st history commit-style"),
	)
}

func (cmd *historyCmd) Run(c *console) error {
	history, project, err := c.Skills.History(cmd.scope, cmd.name())
	if err != nil {
		return err
	}
	return c.report(cmd.output, history, func(p *style.Page) { view.History(p, history, project, cmd.Limit) })
}
