package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// ReportMarkdown is the report to share. A short one folds the unused skills of a long table.
func ReportMarkdown(report *diagnosis.Report, home string, short bool) string {
	md := &markdown{home: home}
	own, _ := splitBundled(report.Skills, false)
	totals := textsOf(Totals(health.Folders(own, false)), func(c style.Cell) string { return c.Text })
	md.line("# Skill report, %s\n", report.Now.Format(time.DateOnly))
	md.line("%s. A skill is dormant after %s without use.\n", strings.Join(totals, ""), wording.Count(report.Days, "day"))
	summary := PlainText(home, func(p *style.Page) {
		IdleCosts(p, report.Dormancy(false))
		Evidence(p, report.Agents, report.Window, report.Problems)
	})
	for line := range strings.Lines(summary) {
		md.line("- %s", strings.TrimSuffix(line, "\n"))
	}
	reportFixes(md, report.Groups)
	reportBudgets(md, report.Budgets)
	if len(own) == 0 {
		return md.String()
	}
	md.line("\n## Skills\n")
	md.table("Skill", "Agent", "Source", "Status", "Fires", "In window", "Typed", "Failed calls", "Engaged", "Ctx (tokens a session)", "Ctx (tokens a fire)", "Last seen")
	folders, groups := health.Folders(own, true), []health.IdleGroup(nil)
	if short {
		folders, groups = health.FoldIdle(health.Folders(own, false))
		for i, folder := range folders {
			folders[i] = slices.Concat(folder[:1], slices.DeleteFunc(folder[1:], (*health.SkillHealth).Unseen))
		}
	}
	for _, v := range slices.Concat(folders...) {
		last := orDash(!v.LastSeen.IsZero(), v.LastSeen.Local().Format(time.DateOnly)).Text
		md.row(v.Name, v.Agent, Source(&v.Skill, report.Project), string(v.Status), fires(v).Text, strconv.Itoa(v.FiresInWindow), strconv.Itoa(v.FiresByUser),
			strconv.Itoa(v.FailedCalls), strconv.Itoa(v.Engaged), strconv.Itoa(v.AlwaysTokens), strconv.Itoa(v.BodyTokens), last)
	}
	if len(groups) > 0 {
		md.line("")
		md.table("Unused, from", "Agent", "Skills", "Ctx (tokens a session)", "Such as (--all lists them)")
	}
	for _, group := range groups {
		cost := group.Cost()
		md.row(groupName(group, report.Project), cost.Agent, strconv.Itoa(len(group)), strconv.Itoa(cost.Tokens), groupExamples(group, 3))
	}
	md.line("\nFires after a + are in the agent's own counter and in no log, and a ~ marks a count with inferred ones. Engaged counts the model's messages under a skill. Tokens are estimates.")
	return md.String()
}

func reportFixes(md *markdown, groups []*diagnosis.Group) {
	const most = 10
	md.line("\n## Fixes")
	if len(groups) == 0 {
		md.line("\nNothing to fix.")
	}
	for i, group := range groups {
		md.line("\n### %s. %s\n", strconv.Itoa(i+1), group.Title)
		md.line("Severity: %s. It %s.\n", string(group.Severity), group.Gain)
		shown := First(group.Findings, most)
		for _, f := range shown {
			md.line("- **%s** (%s, %s): %s Fix: %s", cmp.Or(f.Skill, "All skills"), f.Agent, f.Basis(), f.Evidence, f.Fix)
		}
		if rest := skillsBeyond(group, len(shown)); len(rest) > 0 {
			md.line("- Also %s.", wording.Some(rest, 40))
		}
	}
}

// skillsBeyond names the group's skills that its first n findings do not.
func skillsBeyond(group *diagnosis.Group, n int) []string {
	return slices.DeleteFunc(slices.Clone(group.Skills), func(name string) bool {
		return slices.ContainsFunc(group.Findings[:n], func(f finding.Finding) bool { return f.Skill == name })
	})
}

func reportBudgets(md *markdown, budgets []*diagnosis.Budget) {
	if len(budgets) == 0 {
		return
	}
	md.line("\n## Listings\n")
	md.table("Agent", "Skills", "Not in full", "Characters", "Tokens in every session", "Basis")
	for _, b := range budgets {
		short, size, basis := 0, style.Number(b.Used)+", no limit", "predicted"
		for _, owner := range b.Owners {
			short += owner.Short
		}
		if b.Limit > 0 {
			size = budgetFigures(b)
		}
		if !b.Recorded.IsZero() {
			basis = "recorded"
		} else if b.Guessed {
			size, basis = style.Number(b.Used)+", limit not known", "guessed"
		}
		md.row(b.Title, strconv.Itoa(len(b.Skills)), strconv.Itoa(short), size, strconv.Itoa(b.Tokens), basis)
	}
}

// Dashboard draws the report's summary: totals, listings, the most used skills and the first fixes.
func Dashboard(p *style.Page, report *diagnosis.Report) {
	const most = 5
	own, _ := splitBundled(report.Skills, false)
	folders := health.Folders(own, false)
	p.Cells("", Totals(folders)...)
	IdleCosts(p, report.Dormancy(false))
	for _, b := range report.Budgets {
		if b.Limit > 0 {
			p.Cells(fmt.Sprintf("%-11s ", b.Title), append(budgetBar(b, 20), style.Text(" "+budgetFigures(b)))...)
		}
	}
	health.SortFolders(folders, health.ByFires)
	if used := slices.DeleteFunc(folders, func(f health.Folder) bool { return f.Sum().Fires == 0 }); len(used) > 0 {
		p.Headingf("Most used")
		p.Table(HealthTable(report.Health, First(used, most), false))
	}
	for i, group := range First(report.Groups, most) {
		if i == 0 {
			p.Headingf("First fixes")
		}
		p.Textf("%d. %s (%s): %s", i+1, group.Title, group.Gain, wording.Some(slices.Concat(group.Skills, group.Agents)[:max(1, len(group.Skills))], 4))
	}
	p.Gap()
	Evidence(p, report.Agents, report.Window, report.Problems)
}
