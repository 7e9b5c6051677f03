package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Choices is the table of a checklist of skills.
func Choices(report *health.Health, choices []switching.Choice) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 18}, {Title: "AGENT", Min: 6, Drop: 1}, {Title: "SOURCE", Min: 8, Drop: 2},
		{Title: "CTX TOKENS", Right: true}, {Title: "LAST USED", Drop: 3}, {Title: "NOT TICKED BECAUSE", Min: 19},
	}}
	for _, choice := range choices {
		in := textsOf(choice.Skills, func(v *health.SkillHealth) string { return v.Agent })
		slices.Sort(in)
		sum := health.Folder(choice.Skills).Sum()
		table.Add(style.Text(choice.Title), agentCell(strings.Join(in, ","), report.Agents), style.Dim(Source(&sum.Skill, report.Project)),
			onlyIf(choice.Tokens > 0, Figure(choice.Tokens)), style.Text(style.Ago(sum.LastSeen, report.Now)), style.Cell{Text: choice.Reason, Look: &style.Warn})
	}
	return table
}

// SwitchSavings says what a plan does and saves in each agent.
func SwitchSavings(p *style.Page, report *health.Health, preview *switching.Preview) {
	for _, saving := range preview.Agents {
		if done := SwitchCounts(preview, saving.Agent); done != "" {
			p.Cells("", style.Cell{Text: report.Coverage(saving.Agent).Title + ": " + done + ".", Look: &style.Heading}, style.Text(" "+perRequest(saving)))
		}
	}
	if slices.ContainsFunc(preview.Skills, func(l switching.Line) bool {
		return l.Ticked && l.Skill.Project != "" && l.Skill.Project != report.Project
	}) {
		p.Styledf(style.Faint, "That is in this project. The skills of other projects count there.")
	}
	p.Gap()
}

// Switches names each skill of a plan: in a table if all is set, and else folded.
func Switches(p *style.Page, report *health.Health, preview *switching.Preview, all bool) {
	if all && len(preview.Skills) > 0 {
		switchTable(p, report, preview)
	} else {
		foldedSwitches(p, report, preview)
	}
	for i, warning := range preview.Warnings {
		if i == 0 {
			p.Gap()
		}
		p.Styledf(style.Warn, "%s", warning)
	}
}

func perRequest(saving health.Saving) string {
	switch {
	case saving.Regained < 0:
		return fmt.Sprintf("Per request, this adds about %s tokens, and takes the description from %s.", style.Number(max(0, -saving.Tokens)), wording.Count(-saving.Regained, "skill"))
	case saving.Tokens < 0 && saving.Regained == 0:
		return fmt.Sprintf("Per request, this adds about %s tokens.", style.Number(-saving.Tokens))
	}
	return "Per request, this " + saving.String() + "."
}

// SwitchCounts says how many skills go each way, as in "3 skills manual and 1 skill off". With no agent it covers all.
func SwitchCounts(preview *switching.Preview, agent string) string {
	var parts []string
	for _, way := range []switching.Way{switching.Manual, switching.Off, switching.On, switching.Kept} {
		skills := slices.DeleteFunc(preview.Of(way), func(v *health.SkillHealth) bool { return v.Agent != cmp.Or(agent, v.Agent) })
		if len(skills) > 0 {
			parts = append(parts, wording.Count(len(health.Folders(skills, false)), "skill")+" "+string(way))
		}
	}
	return wording.List(parts)
}

func switchTable(p *style.Page, report *health.Health, preview *switching.Preview) {
	table := &style.Table{Columns: []style.Column{
		{Title: "    SKILL", Min: 22}, {Title: "AGENT", Drop: 1}, {Title: "SOURCE", Min: 8, Drop: 2}, {Title: "CTX TOKENS", Right: true}, {Title: "LAST USED", Drop: 3}, {Title: "ACTION, OR WHY NOT", Min: 18},
	}}
	for _, line := range preview.Skills {
		v, box, what := line.Skill, "[x] ", style.Text(string(line.Way))
		if !line.Ticked {
			box, what = "[ ] ", style.Cell{Text: line.Reason, Look: &style.Warn}
		}
		table.Add(style.Text(box+v.Name), agentCell(v.Agent, report.Agents), style.Dim(Source(&v.Skill, report.Project)),
			onlyIf(v.AlwaysTokens > 0, Figure(v.AlwaysTokens)), style.Text(style.Ago(v.LastSeen, report.Now)), what)
	}
	p.Table(table)
}

var wayTitles = map[switching.Way]string{switching.Manual: "Manual (not listed; you can still type /name)", switching.Off: "Off", switching.On: "On"}

// foldedSwitches has a paragraph for each thing that is done, and for each reason to do nothing. A skill of several agents is in one of them.
func foldedSwitches(p *style.Page, report *health.Health, preview *switching.Preview) {
	lines := map[*health.SkillHealth]switching.Line{}
	var skills []*health.SkillHealth
	for _, line := range preview.Skills {
		lines[line.Skill], skills = line, append(skills, line.Skill)
	}
	var titles []string
	groups := map[string][]*health.SkillHealth{}
	for _, folder := range health.Folders(skills, false) {
		var parts []string
		for _, v := range folder {
			part := cmp.Or(onlyIf(lines[v].Ticked, wayTitles[lines[v].Way]), "Stays ("+lines[v].Reason+")")
			if slices.ContainsFunc(folder, func(other *health.SkillHealth) bool { return lines[other].Way != lines[v].Way }) {
				part += " in " + report.Coverage(v.Agent).Title
			}
			parts = append(parts, part)
		}
		slices.Sort(parts)
		title := strings.Join(slices.Compact(parts), "; ")
		if groups[title] == nil {
			titles = append(titles, title)
		}
		groups[title] = append(groups[title], folder[0])
	}
	for _, title := range titles {
		p.Cells("", style.Cell{Text: title + ": ", Look: &style.Accent}, style.Text(strings.Join(namesByPlugin(groups[title], lines), ", ")))
	}
}

// namesByPlugin names each skill, or its plugin if more than a few of that are among them and were not picked to be kept.
func namesByPlugin(skills []*health.SkillHealth, lines map[*health.SkillHealth]switching.Line) (names []string) {
	const few = 2
	inPlugin := map[string]int{}
	for _, v := range skills {
		inPlugin[v.Plugin]++
	}
	for _, v := range skills {
		if v.Plugin == "" || inPlugin[v.Plugin] <= few || lines[v].Way == switching.Kept {
			names = append(names, v.Name)
		} else {
			names = append(names, strings.ReplaceAll(wording.Count(inPlugin[v.Plugin], "skill")+" of "+v.Plugin, " ", style.NoBreakSpace))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
