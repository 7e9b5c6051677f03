package view

import (
	"slices"
	"strings"

	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/tui/style"
)

// Choices is the table of a checklist of skills.
func Choices(report *health.Health, choices []switching.Choice) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 18}, {Title: "AGENT", Min: 6, Drop: 1}, {Title: "SOURCE", Min: 8, Drop: 2},
		{Title: "ALWAYS", Right: true}, {Title: "LAST USED", Drop: 3}, {Title: "NOT TICKED BECAUSE", Min: 19},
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

// Switches says which skills some switches turn on or off, and what turning them off saves and also switches off.
func Switches(p *style.Page, health *health.Health, reach switching.Reach, switches []switching.Switch, on bool) {
	table := &style.Table{Columns: []style.Column{{Title: "SWITCH OFF", Min: 18}, {Title: "AGENT"}, {Title: "SOURCE", Min: 8}, {Title: "SAVES", Right: true}}}
	if on {
		table.Columns[0].Title = "SWITCH ON"
	}
	saved, elsewhere := map[string]int{}, map[string]int{}
	for _, v := range slices.Concat(switches...) {
		table.Add(style.Text(v.Name), agentCell(v.Agent, health.Agents), style.Dim(Source(&v.Skill, health.Project)), onlyIf(!on, Figure(v.AlwaysTokens)))
		if v.Project == "" || v.Project == health.Project {
			saved[v.Agent] += v.AlwaysTokens
		} else {
			elsewhere[v.Agent] += v.AlwaysTokens
		}
	}
	p.Table(table)
	if on {
		return
	}
	p.Gap()
	for _, each := range switches {
		alsoSwitched(p, health, each, reach.AlsoSwitched(&each[0].Skill))
	}
	for _, c := range health.Agents {
		if saved[c.Agent] > 0 {
			p.Textf("This saves %s tokens in every %s session.", style.Number(saved[c.Agent]), c.Title)
		}
		if elsewhere[c.Agent] > 0 {
			p.Textf("In other projects, %s's listings shrink by %s tokens.", c.Title, style.Number(elsewhere[c.Agent]))
		}
	}
}

func alsoSwitched(p *style.Page, health *health.Health, each switching.Switch, besides []string) {
	if len(each) == 1 && len(besides) == 0 {
		return
	}
	title, look := health.Coverage(each[0].Agent).Title, style.Faint
	text := title + " switches off every skill named " + each[0].Name + " at once."
	if each[0].Plugin != "" && each[0].Plugin == each[len(each)-1].Plugin {
		text = title + " can switch off only the whole plugin " + each[0].Plugin + "."
	}
	if len(besides) > 0 {
		text, look = text+" Its "+strings.Join(besides, " and ")+" go too.", style.Warn
	}
	var used, unknown []string
	for _, v := range each[1:] {
		if v.InUse() {
			used = append(used, v.Name+" (last used "+style.Ago(v.LastSeen, health.Now)+")")
		} else if v.MayBeInUse() {
			unknown = append(unknown, v.Name)
		}
	}
	if len(unknown) > 0 {
		text, look = text+" Skills whose use is unknown go too: "+strings.Join(unknown, ", ")+".", style.Warn
	}
	if len(used) > 0 {
		text, look = text+" Used skills go too: "+strings.Join(used, ", ")+".", style.Warn
	}
	p.Styledf(look, "%s", text)
}
