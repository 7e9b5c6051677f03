package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Choices is the table of a checklist of skills.
func Choices(report *health.Health, choices []switching.Choice) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 18}, {Title: "AGENT"}, {Title: "SOURCE", Min: 8, Drop: 2},
		{Title: "CTX TOKENS", Right: true}, {Title: "LAST USED", Drop: 3}, {Title: "NOT TICKED BECAUSE", Min: 19},
	}}
	for _, choice := range choices {
		sum := health.Folder(choice.Skills).Sum()
		table.Add(style.Text(choice.Title), agentsCell(choice.Agent, choice.Skills, report.Agents), style.Dim(Source(&sum.Skill, report.Project)),
			onlyIf(choice.Tokens > 0, Figure(choice.Tokens)), onlyIf(!choice.Skills[0].IsPlugin(), style.Text(style.Ago(lastUsed(report, choice.Switched...), report.Now))), style.Cell{Text: choice.Reason, Look: &style.Warn})
	}
	return table
}

// ChoiceReason gives in full why a choice was not ticked, if it was not.
func ChoiceReason(choice switching.Choice) string {
	return onlyIf(choice.Reason != "", choice.Title+": "+choice.Reason+".")
}

// lastUsed takes in the copy that has a skill's history while its plugin is off.
func lastUsed(report *health.Health, skills ...*health.SkillHealth) (last time.Time) {
	for _, v := range skills {
		last = evidence.Later(last, cmp.Or(report.KeptAs(v), v).LastSeen)
	}
	return last
}

// SwitchSavings says what a plan does and saves in each agent.
func SwitchSavings(p *style.Page, report *health.Health, preview *switching.Preview) {
	for _, saving := range preview.Agents {
		if done := SwitchCounts(preview, saving.Agent); done != "" {
			p.Cells("", style.Cell{Text: report.Coverage(saving.Agent).Title + ": " + done + ".", Look: &style.Heading}, style.Text(" "+perRequest(saving, len(preview.Of(switching.On)) > 0)))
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

func perRequest(saving health.Saving, switchingOn bool) string {
	switch {
	case saving.Regained < 0:
		return fmt.Sprintf("Per request, this adds about %s tokens, and takes the description from %s.", style.Number(max(0, -saving.Tokens)), wording.Count(-saving.Regained, "skill"))
	case (saving.Tokens < 0 || switchingOn && saving.Tokens == 0) && saving.Regained == 0:
		return fmt.Sprintf("Per request, this adds about %s tokens.", style.Number(-saving.Tokens))
	}
	return "Per request, this " + saving.String() + "."
}

// SwitchCounts says how many skills go each way, as in "3 skills manual and 1 skill off". With no agent it covers all.
func SwitchCounts(preview *switching.Preview, agent string) string {
	var parts []string
	for _, way := range []switching.Way{switching.Manual, switching.Off, switching.On, switching.Kept} {
		skills := slices.DeleteFunc(preview.Of(way), func(v *health.SkillHealth) bool { return v.Agent != cmp.Or(agent, v.Agent) })
		all := len(skills)
		if skills = slices.DeleteFunc(skills, (*health.SkillHealth).IsPlugin); len(skills) > 0 {
			parts = append(parts, wording.Count(len(health.Folders(skills, false)), "skill")+" "+string(way))
		}
		if plugins := all - len(skills); plugins > 0 {
			parts = append(parts, wording.Count(plugins, "plugin")+" "+string(way))
		}
	}
	return wording.List(parts)
}

func switchTable(p *style.Page, report *health.Health, preview *switching.Preview) {
	table := &style.Table{Columns: []style.Column{
		{Title: "    SKILL", Min: 22}, {Title: "AGENT"}, {Title: "SOURCE", Min: 8, Drop: 2}, {Title: "CTX TOKENS", Right: true}, {Title: "LAST USED", Drop: 3}, {Title: "ACTION, OR WHY NOT", Min: 18},
	}}
	for _, line := range preview.Skills {
		v, box, what := line.Skill, "[x] ", style.Text(string(line.Way))
		if !line.Ticked {
			box, what = "[ ] ", style.Cell{Text: line.Reason, Look: &style.Warn}
		}
		table.Add(style.Text(box+v.Name), agentCell(v.Agent, report.Agents), style.Dim(Source(&v.Skill, report.Project)),
			onlyIf(v.AlwaysTokens > 0, Figure(v.AlwaysTokens)), onlyIf(!v.IsPlugin(), style.Text(style.Ago(lastUsed(report, v), report.Now))), what)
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
		agents := map[string][]string{}
		for _, v := range folder {
			part := cmp.Or(onlyIf(lines[v].Ticked, wayTitles[lines[v].Way]), "Stays ("+lines[v].Reason+")")
			agents[part] = append(agents[part], report.Coverage(v.Agent).Title)
		}
		title := strings.Join(textsOf(slices.Sorted(maps.Keys(agents)), func(part string) string {
			return part + onlyIf(len(agents) > 1, " in "+wording.List(slices.Sorted(slices.Values(agents[part]))))
		}), "; ")
		if groups[title] == nil {
			titles = append(titles, title)
		}
		groups[title] = append(groups[title], folder[0])
	}
	// More than this would push the saving off the screen.
	const mostNames, mostReasons = 12, 4
	staying := slices.DeleteFunc(slices.Clone(titles), func(title string) bool {
		return slices.ContainsFunc(groups[title], func(v *health.SkillHealth) bool { return lines[v].Way != "" }) || strings.Contains(title, "; ")
	})
	left, cut := 0, false
	for _, title := range titles {
		if len(staying) > mostReasons && slices.Contains(staying, title) {
			left += len(groups[title])
			continue
		}
		names := namesByPlugin(groups[title], lines)
		cut = cut || len(names) > mostNames
		p.Cells("", style.Cell{Text: title + ": ", Look: &style.Accent}, style.Text(wording.Some(names, mostNames)))
	}
	if left > 0 {
		p.Cells("", style.Cell{Text: "Stays: ", Look: &style.Accent}, style.Text(wording.Count(left, "unused skill")+" without a tick"))
	}
	if left > 0 || cut {
		p.Styledf(style.Faint, "--all names each skill%s.", onlyIf(left > 0, ", and says why it stays"))
	}
}

// namesByPlugin names each skill, or its plugin if more than a few of that are among them and were not picked to be kept. The costliest come first.
func namesByPlugin(skills []*health.SkillHealth, lines map[*health.SkillHealth]switching.Line) (names []string) {
	const few = 2
	inPlugin := map[string]int{}
	for _, v := range skills {
		inPlugin[v.Plugin]++
	}
	tokens := map[string]int{}
	for _, v := range skills {
		name := v.Name
		if v.Plugin != "" && inPlugin[v.Plugin] > few && lines[v].Way != switching.Kept {
			name = strings.ReplaceAll(wording.Count(inPlugin[v.Plugin], "skill")+" of "+v.Plugin, " ", style.NoBreakSpace)
		}
		tokens[name] += v.AlwaysTokens
	}
	return slices.SortedFunc(maps.Keys(tokens), func(a, b string) int { return cmp.Or(tokens[b]-tokens[a], cmp.Compare(a, b)) })
}
