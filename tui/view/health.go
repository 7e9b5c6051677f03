// Package view draws the reports that commands print. Each function puts one result value on a page.
package view

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// HealthOptions say how the health table is laid out.
type HealthOptions struct {
	Order   health.Order
	ByAgent bool
	// Bundled gives bundled skills rows of their own instead of one line.
	Bundled bool
	// Short leads with the totals, and folds the unused skills of a long table.
	Short bool
}

// Health draws the table of the shown skills, and a footer about all of them.
func Health(p *style.Page, report *health.Health, shown []*health.SkillHealth, options HealthOptions) {
	if len(report.Skills) == 0 {
		nothingFound(p, report)
		return
	}
	own, bundled := splitBundled(shown, options.Bundled)
	folders := health.Folders(own, options.ByAgent)
	health.SortFolders(folders, options.Order)
	summary := func() {
		p.Cells("", Totals(health.Folders(slices.DeleteFunc(slices.Clone(report.Skills), isBundled), options.ByAgent))...)
		IdleCosts(p, report.Dormancy(options.ByAgent))
	}
	var groups []health.IdleGroup
	if options.Short {
		summary()
		p.Gap()
		folders, groups = health.FoldIdle(folders)
	}
	layout := p.Table(HealthTable(report, folders, options.ByAgent))
	idleGroups(p, report, groups)
	if len(shown) == 0 {
		p.Textf("None of the %s fits that filter.", wording.Count(len(report.Skills), "skill"))
	}
	bundledLine(p, bundled)

	p.Gap()
	if !options.Short {
		summary()
	}
	p.Styledf(style.Faint, "%s%s%s", cmp.Or(onlyIf(layout.Shows("CTX/FIRE"), ctxLegend), "CTX is tokens in every session."), agentsLegend(folders),
		onlyIf(layout.Shows("ENGAGED"), " ENGAGED is the model's messages under a skill."))
	var disabled []string
	for _, v := range report.Skills {
		if v.Status == health.StatusDisabled {
			disabled = append(disabled, v.Name)
		}
	}
	if len(disabled) > 0 {
		p.Textf("Disabled: %s.", wording.Some(slices.Compact(slices.Sorted(slices.Values(disabled))), 6))
	}
	for _, shared := range []bool{false, true} {
		calls := slices.DeleteFunc(slices.Clone(report.UnknownCalls), func(call health.UnknownCall) bool { return len(call.Candidates) > 0 != shared })
		if names := textsOf(calls, func(call health.UnknownCall) string { return call.Name }); len(names) > 0 {
			p.Textf("Called, but %s: %s.", cmp.Or(onlyIf(shared, "refused as short for several skills"), "no such skill"), wording.Some(names, 6))
		}
	}
	Evidence(p, report.Agents, report.Window, report.Problems)
	next(p, report)
}

const ctxLegend = "CTX is tokens in every session, and CTX/FIRE tokens that a fire loads."

// idleGroups gives the folded skills of each plugin or source one row.
func idleGroups(p *style.Page, report *health.Health, groups []health.IdleGroup) {
	table := &style.Table{Columns: []style.Column{{Title: "UNUSED, FROM", Min: 16}, {Title: "AGENT"}, {Title: "SKILLS", Right: true}, {Title: "CTX TOKENS", Right: true}, {Title: "SUCH AS (--all lists them)", Min: 26}}}
	for _, group := range groups {
		cost := group.Cost()
		table.Add(style.Text(groupName(group, report.Project)), agentsCell(cost.Agent, slices.Concat(group...), report.Agents), some(len(group)), Figure(cost.Tokens), style.Dim(groupExamples(group, 3)))
	}
	if len(groups) > 0 {
		p.Gap()
		p.Table(table)
	}
}

func groupName(group health.IdleGroup, project string) string {
	return cmp.Or(group[0][0].Plugin, Source(&group[0][0].Skill, project))
}

func groupExamples(group health.IdleGroup, most int) string {
	return strings.Join(textsOf(First(group, most), func(f health.Folder) string { return evidence.BareName(f[0].Name) }), ", ")
}

func isBundled(v *health.SkillHealth) bool { return v.Source == evidence.SourceBundled }

func splitBundled(skills []*health.SkillHealth, keepTogether bool) (own, bundled []*health.SkillHealth) {
	for _, v := range skills {
		if isBundled(v) && !keepTogether {
			bundled = append(bundled, v)
		} else {
			own = append(own, v)
		}
	}
	return own, bundled
}

// HealthTable has a row for each folder.
func HealthTable(report *health.Health, folders []health.Folder, byAgent bool) *style.Table {
	several := slices.ContainsFunc(report.Skills, func(v *health.SkillHealth) bool { return v.Agent != report.Skills[0].Agent })
	var counted []string
	if several && !byAgent {
		counted = withHistory(report.Agents)
	}
	table := &style.Table{Columns: slices.Concat([]style.Column{{Title: "SKILL", Min: 24}, {Title: "AGENT"}, {Title: "SOURCE", Min: 8}}, fireColumns(counted), []style.Column{
		{Title: "ENGAGED", Right: true, Drop: 2}, {Title: "CTX", Group: "tokens", Right: true}, {Title: "CTX/FIRE", Group: "tokens", Right: true, Drop: 4},
		{Title: "LAST SEEN", Drop: 3}, {Title: "STATUS"},
	})}
	for _, folder := range folders {
		v := folder.Sum()
		row := append([]style.Cell{style.Text(v.Name), onlyIf(several, agentsCell(folder.Main().Agent, folder, report.Agents)), style.Dim(Source(&v.Skill, report.Project))}, fireCells(folder, counted)...)
		last := orDash(!v.LastSeen.IsZero(), style.Ago(v.LastSeen, report.Now))
		body := Figure(v.BodyTokens)
		if v.Source == evidence.SourceUnknown && v.BodyTokens == 0 {
			body = style.Dim("?")
		}
		table.Add(append(row, Figure(v.Engaged), Figure(v.AlwaysTokens), body, last, style.Status(v.Status))...)
	}
	return table
}

// Source says where a skill comes from, naming its profile or project unless that is the current one.
func Source(skill *evidence.Skill, project string) string {
	if skill.Profile != "" {
		return filepath.Base(skill.Profile) + "/"
	}
	if skill.Project != "" && skill.Project != project {
		return filepath.Base(skill.Project) + "/"
	}
	return string(skill.Source)
}

// Totals counts folders by status.
func Totals(folders []health.Folder) []style.Cell {
	counts := map[health.Status]int{}
	for _, folder := range folders {
		counts[folder[0].Status]++
	}
	cells, separator := []style.Cell{{Text: wording.Count(len(folders), "skill"), Look: &style.Bold}}, ": "
	for _, status := range health.Statuses {
		if counts[status] > 0 {
			cells = append(cells, style.Text(fmt.Sprint(separator, counts[status], style.NoBreakSpace)), style.Status(status))
			separator = ", "
		}
	}
	return cells
}

func bundledLine(p *style.Page, bundled []*health.SkillHealth) {
	if len(bundled) == 0 {
		return
	}
	always, fired := 0, []string{}
	for _, v := range bundled {
		always += v.AlwaysTokens
		if v.Fires > 0 {
			fired = append(fired, fmt.Sprintf("%s ×%d", v.Name, v.Fires))
		}
	}
	p.Styledf(style.Faint, "+ %d bundled, %s tokens; fired: %s (--source bundled)", len(bundled), style.Number(always), cmp.Or(wording.Some(fired, 3), "none"))
}

func next(p *style.Page, report *health.Health) {
	for _, status := range []health.Status{health.StatusBroken, health.StatusMisfiring, health.StatusUnknown} {
		if i := slices.IndexFunc(report.Skills, func(v *health.SkillHealth) bool {
			return v.Status == status && !v.Inferred && !isBundled(v) && !v.Elsewhere && !report.InsideAnother(v)
		}); i >= 0 {
			p.Next("st why "+wording.ShellQuote(report.Skills[i].Name), "says why it is "+string(status))
			return
		}
	}
	if !slices.ContainsFunc(report.Agents, func(c health.Coverage) bool { return c.Sessions > 0 || c.Poor() }) {
		p.Next("st demo", "shows what st makes of some weeks of use")
		return
	}
	if slices.ContainsFunc(report.Skills, func(v *health.SkillHealth) bool { return v.Status.Idle() && !isBundled(v) }) {
		p.Next("st dormancy", "ranks the unused skills by cost")
		return
	}
	if first := report.Agents[0]; first.Inferred {
		p.Next("st history", "lists each use")
	} else {
		p.Next("st run "+first.Agent, "traces one session")
	}
}
