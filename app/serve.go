package app

import (
	"context"

	"example.com/st/app/engine"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/probe"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type serveCmd struct{}

func (*serveCmd) Help() string {
	return paragraphs(
		"This is an MCP server, for your agent to start. It lets the model ask about the skills of the folder that it starts in.",
		examples("AGENT mcp add st-vitals -- st serve"),
	)
}

// answer works out one reply, as a function that draws it.
type answer func(c *console, s scan.Scope, asked probe.Arguments) (func(*style.Page), error)

func (*serveCmd) Run(c *console) error {
	const skill = "skill"
	return probe.ServeQueries(context.Background(), "st-vitals", engine.Version(), []probe.Query{
		{Name: "vitals_scan", Description: "Lists every skill with its fires, context cost and status.", Answer: c.answering(answerScan)},
		{Name: "vitals_history", Description: "Lists activations over time. For one skill, also compares its versions.", Takes: []string{skill}, Answer: c.answering(answerHistory)},
		{Name: "vitals_dormancy", Description: "Lists the unused skills, costliest first.", Answer: c.answering(answerDormancy)},
		{Name: "vitals_report", Description: "Gives the whole report as Markdown, fit to share.", Answer: c.answering(answerReport)},
		{Name: "vitals_prescribe", Description: "Ranks the fixes worth making, each with its evidence. Changes nothing.", Takes: []string{skill}, Answer: c.answering(answerPrescribe)},
		{
			Name: "vitals_test", Description: "Tests a skill's description offline against prompts that should and should not fire it. Calls no model.",
			Takes: []string{skill, "n"}, Needs: skill, Answer: c.answering(answerTest),
		},
		{Name: "vitals_dashboard", Description: "Gives a short summary: totals, listing budgets, the most used skills and the first fixes.", Answer: c.answering(answerDashboard)},
		{Name: "vitals_why", Description: "Says why a skill does or does not fire, with evidence and the fix.", Takes: []string{skill}, Needs: skill, Answer: c.answering(answerWhy)},
	})
}

// answering gives each question a console of its own: a server outlives what a console remembers of folders and settings.
func (c *console) answering(answer answer) func(probe.Arguments) (string, error) {
	return func(asked probe.Arguments) (string, error) {
		flags := scopeFlags{Days: asked.Days}
		if asked.Agent != "" {
			flags.Agent = []string{asked.Agent}
		}
		if err := flags.AfterApply(); err != nil {
			return "", err
		}
		draw, err := answer(newConsole(c.Env, c.Dir), flags.scope, asked)
		if err != nil {
			return "", err
		}
		return view.PlainText(c.Env.Home, draw), nil
	}
}

func answerScan(c *console, s scan.Scope, _ probe.Arguments) (func(*style.Page), error) {
	s.Needs = true
	report, err := c.Scanner.Scan(s)
	return func(p *style.Page) {
		view.Health(p, report, report.Skills, view.HealthOptions{Order: health.ByStatus})
	}, err
}

func answerHistory(c *console, s scan.Scope, asked probe.Arguments) (func(*style.Page), error) {
	const newest = 30
	history, project, err := c.Skills.History(s, asked.Skill)
	return func(p *style.Page) { view.History(p, history, project, newest) }, err
}

func answerDormancy(c *console, s scan.Scope, _ probe.Arguments) (func(*style.Page), error) {
	s.Needs = true
	health, err := c.Scanner.Scan(s)
	return func(p *style.Page) { view.Dormancy(p, health, health.Dormancy(false), false) }, err
}

func answerReport(c *console, s scan.Scope, _ probe.Arguments) (func(*style.Page), error) {
	report, err := c.Skills.Report(s)
	return func(p *style.Page) { p.Raw(view.ReportMarkdown(report, p.Home, false)) }, err
}

func answerDashboard(c *console, s scan.Scope, _ probe.Arguments) (func(*style.Page), error) {
	report, err := c.Skills.Report(s)
	return func(p *style.Page) { view.Dashboard(p, report) }, err
}

func answerTest(c *console, s scan.Scope, asked probe.Arguments) (func(*style.Page), error) {
	results, err := c.Tests.Offline(engine.TestPlan{Scope: s, Skill: asked.Skill, Count: asked.N})
	return func(p *style.Page) { view.Tests(p, results, true) }, err
}

func answerPrescribe(c *console, s scan.Scope, asked probe.Arguments) (func(*style.Page), error) {
	prescriptions, err := c.Skills.Prescribe(engine.Question{Scope: s, Skill: asked.Skill}, false)
	return func(p *style.Page) { view.Prescriptions(p, prescriptions, asked.Skill, false) }, err
}

func answerWhy(c *console, s scan.Scope, asked probe.Arguments) (func(*style.Page), error) {
	why, err := c.Skills.Why(engine.Question{Scope: s, Skill: asked.Skill}, "")
	return func(p *style.Page) { view.Why(p, why) }, err
}
