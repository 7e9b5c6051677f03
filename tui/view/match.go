package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Ranking draws the best skills for a prompt: all that share a word with it for limit 0.
func Ranking(p *style.Page, health *health.Health, ranking *triggers.Ranking, prompt string, limit int) {
	if len(ranking.Matches) == 0 {
		nothingFound(p, health)
		return
	}
	table := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 20}, {Title: "SCORE", Right: true}, {}, {Title: "AGENTS", Drop: 2}, {Title: "SOURCE", Drop: 3},
		{Title: "STATUS", Drop: 1}, {Title: "SHARED WORDS", Min: 16},
	}}
	for _, m := range First(ranking.Matches, limit) {
		if m.Score == 0 {
			break
		}
		fits := style.Cell{Text: onlyIf(m.Fits, goodMatch), Look: &style.Good}
		if m.Hidden() {
			fits = style.Dim(cmp.Or(onlyIf(m.HiddenBy == evidence.ManualOnly, "manual only"), "not available"))
		}
		table.Add(style.Text(m.Name), style.Textf("%.2f", m.Score), fits, agentCell(strings.Join(m.Agents, ","), health.Agents),
			style.Dim(Source(m.Skill, health.Project)), style.Status(m.Status), style.Dim(strings.Join(First(m.Words, shownWords), ", ")))
	}
	p.Table(table)
	p.Gap()
	skills := wording.Count(len(ranking.Matches), "skill")
	fitting := slices.IndexFunc(ranking.Matches, func(m triggers.Match) bool { return m.Fits && !m.Hidden() })
	hidden := slices.IndexFunc(ranking.Matches, func(m triggers.Match) bool { return m.Fits && len(m.HiddenFrom) > 0 })
	if fitting >= 0 && hidden > fitting {
		hidden = -1
	}
	switch {
	case len(table.Rows) == 0:
		p.Textf("Of %s, none shares a word with this prompt.", skills)
	case fitting < 0 && hidden >= 0:
		p.Textf("Of %s, none that a model can choose is a good match.", skills)
	case fitting < 0:
		p.Textf("Of %s, none is a good match. Most prompts need no skill.", skills)
	default:
		p.Textf("Of %s, %s matches best%s. st only compares words, so a model may choose differently.", skills, ranking.Matches[fitting].Name,
			onlyIf(hidden >= 0 && hidden < fitting, " among those that a model can choose"))
	}
	if hidden >= 0 {
		m := &ranking.Matches[hidden]
		titles := textsOf(m.HiddenFrom, func(agent string) string { return health.Coverage(agent).Title })
		p.Textf("In %s the model cannot choose %s: %s.", wording.List(titles), m.Name, m.HiddenBy.Reason())
	}
	Problems(p, ranking.Problems)
	if fitting >= 0 {
		const longest = 60
		if len(prompt) > longest {
			prompt = "…"
		}
		p.Next(wording.ShellCommand("st", "why", ranking.Matches[fitting].Name, "--prompt", prompt), "compares only the text that the model is shown")
	}
}

const shownWords = 6

// Missed draws the skills that were missed, then the newest such turns: all for limit 0.
func Missed(p *style.Page, missed *triggers.Missed, limit int) {
	summary := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 16}, {Title: "AGENT"}, {Title: "MISSED", Right: true}, {Title: "FIRED", Right: true},
		{Title: "NAME ONLY", Right: true, Drop: 1}, {Title: "FIRED INSTEAD", Min: 14},
	}}
	for _, s := range First(missed.Skills, limit) {
		rivals := textsOf(s.Rivals, func(r triggers.Rival) string { return fmt.Sprintf("%s ×%d", r.Name, r.Count) })
		summary.Add(style.Text(s.Name), agentCell(s.Agent, missed.Agents), Figure(s.Missed), Figure(s.Fired), nonZero(s.NameOnly), style.Text(strings.Join(rivals, ", ")))
	}
	p.Table(summary)
	p.Gap()
	shown := First(missed.Misses, limit)
	p.Table(Misses(shown, len(missed.Skills) > 1))
	p.Gap()
	if prompts := wording.Count(missed.Prompts, "prompt"); len(shown) == 0 {
		p.Textf("In %s, st found none that matched a skill which then did not fire.", prompts)
	} else {
		p.Textf("%d of %s matched a listed skill that then did not fire. st only compares words, so read the prompts before you edit a skill.", len(missed.Misses), prompts)
	}
	if len(shown) < len(missed.Misses) {
		p.Textf("The newest %d are shown; --limit 0 shows all.", len(shown))
	}
	if missed.LogsGone > 0 {
		p.Styledf(style.Faint, "The prompts of %s are gone: st keeps none.", wording.Count(missed.LogsGone, "deleted log"))
	}
	Evidence(p, missed.Agents, missed.Window, missed.Problems)
	if len(missed.Skills) > 0 && missed.Skills[0].Unlisted {
		p.Next(wording.ShellCommand("st", "why", missed.Skills[0].Name), "says what keeps the skill from the model now")
	} else if len(missed.Skills) > 0 {
		p.Next(wording.ShellCommand("st", "test", missed.Skills[0].Name, "--missed", "--live"), "tests the skill on these prompts, in paid calls")
	}
}

// Misses is a table of missed turns. With named set, it says which skill each is of.
func Misses(misses []triggers.Miss, named bool) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "WHEN"}, {Title: "SKILL", Min: 14}, {Title: "SCORE", Right: true, Drop: 2}, {Title: "INSTEAD", Min: 10, Drop: 1},
		{Title: "SESSION", Drop: 3}, {Title: "PROMPT", Min: 40},
	}}
	for _, miss := range misses {
		table.Add(style.Text(style.Stamp(miss.Time)), style.Text(onlyIf(named, miss.Skill)), style.Textf("%.2f", miss.Score), style.Text(miss.Rival),
			style.Dim(ShortID(miss.Session)), style.Text(miss.Prompt))
	}
	return table
}
