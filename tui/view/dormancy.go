package view

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Dormancy draws the idle skills of a health report. A short one leads with the totals, and has only the costliest skills.
func Dormancy(p *style.Page, report *health.Health, dormancy *health.Dormancy, short bool) {
	const costliest = 12
	if len(report.Skills) == 0 {
		nothingFound(p, report)
		return
	}
	if short {
		IdleCosts(p, dormancy)
		p.Gap()
	}
	own, bundled := splitBundled(dormancy.Skills, false)
	folders := health.Folders(own, dormancy.ByAgent)
	shown := First(folders, limitUnless(!short, costliest))
	p.Table(DormantTable(report, shown))
	moreRows(p, len(folders)-len(shown))
	if len(own) == 0 {
		p.Textf("%s", NoneDormant(dormancy))
	}
	bundledLine(p, bundled)

	plugins := &style.Table{Columns: []style.Column{
		{Title: "PLUGIN", Min: 18}, {Title: "AGENT"}, {Title: "IDLE", Right: true}, {Title: "CTX", Group: "tokens", Right: true}, {Title: "SUBAGENTS", Group: "tokens", Right: true}, {Title: "HOOK TEXT", Group: "tokens", Right: true},
	}}
	for _, cost := range dormancy.Plugins {
		plugins.Add(append([]style.Cell{style.Text(cost.Plugin), agentCell(cost.Agent, report.Agents), style.Textf("%d of %d", cost.Idle, cost.Skills), Figure(cost.AlwaysTokens)}, extras(cost.Extras)...)...)
	}
	p.Gap()
	p.Table(plugins)
	p.Gap()
	if !short {
		IdleCosts(p, dormancy)
	}
	if len(own) > 0 {
		p.Styledf(style.Faint, "CTX is the tokens that a skill adds to every session.%s", agentsLegend(shown))
	}
	for _, c := range report.Agents {
		if slices.ContainsFunc(own, func(v *health.SkillHealth) bool { return slices.Contains(v.UnseenIn, c.Agent) }) {
			p.Textf("%s reads some of these files too, so do not delete them on this evidence. `st off` leaves them on there.", c.Title)
		}
	}
	Evidence(p, report.Agents, report.Window, report.Problems)
	if len(own) > 0 {
		p.Next("st off --dormant", "lets you choose which of them to switch off")
	}
}

// extras are the cells of a plugin's subagents and of its hook's text, which has a ? if no log shows it.
func extras(e evidence.PluginExtras) []style.Cell {
	hook := onlyIf(e.HookTokens > 0, Figure(e.HookTokens))
	if e.StartHook && !e.HookSeen {
		hook = style.Dim("?")
	}
	return []style.Cell{onlyIf(e.SubagentTokens > 0, Figure(e.SubagentTokens)), hook}
}

// NoneDormant is what stands in place of an empty table of idle skills.
func NoneDormant(dormancy *health.Dormancy) string {
	days := wording.Count(dormancy.Days, "day")
	if dormancy.Unknown > 0 {
		return fmt.Sprintf("No skill is known to be unused in the last %s: the use of %s is unknown.", days, wording.Count(dormancy.Unknown, "skill"))
	}
	return fmt.Sprintf("Every skill that loads was used in the last %s.", days)
}

// DormantTable has a row for each folder of idle skills.
func DormantTable(report *health.Health, folders []health.Folder) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 22}, {Title: "AGENT"}, {Title: "SOURCE", Min: 8, Drop: 2}, {Title: "CTX", Group: "tokens", Right: true},
		{Title: "DAYS IDLE", Right: true}, {Title: "LISTED IN", Min: 12, Drop: 1}, {Title: "STATUS"},
	}}
	for _, folder := range folders {
		v := folder.Sum()
		idle := onlyIf(v.Status == health.StatusNeverFired, "≥") + strconv.Itoa(v.DaysIdle)
		table.Add(style.Text(v.Name), agentsCell(folder.Main().Agent, folder, report.Agents), style.Dim(Source(&v.Skill, report.Project)),
			Figure(v.AlwaysTokens), style.Text(idle), style.Text(ListedCounts(v.ListedCounts)), style.Status(v.Status))
	}
	return table
}

// ListedCounts words the sessions in which a skill was listed. A ~ marks an estimate.
func ListedCounts(e health.ListedCounts) string {
	return onlyIf(e.SessionsUnrecorded > 0, "~") + wording.Count(e.SessionsListed+e.SessionsUnrecorded, "session") +
		onlyIf(e.SessionsNameOnly > 0, fmt.Sprintf(" (%d by name only)", e.SessionsNameOnly))
}
