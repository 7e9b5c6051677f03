package view

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

const sparkDays = 28

// History draws each skill's activity, then its newest activations: all of them for limit 0.
func History(p *style.Page, history diagnosis.History, project string, limit int) {
	summary := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 16}, {Title: "AGENT"}, {Title: "SOURCE", Drop: 2}, {Title: "FIRES", Right: true}, {Title: "BY USER", Right: true, Drop: 3},
		{Title: "FAILED", Right: true}, {Title: "TOKENS", Right: true}, {Title: fmt.Sprintf("LAST %d DAYS", sparkDays), Drop: 1},
	}}
	for _, v := range history.Skills {
		summary.Add(style.Text(v.Name), agentCell(v.Agent, history.Agents), style.Dim(Source(&v.Skill, project)), fires(v), Figure(v.FiresByUser),
			recorded(v.FailedCalls, v.Inferred), recorded(v.Spent.Total(), v.Inferred), Sparkline(health.Folder{v}.FiresByDay(history.Now, sparkDays)))
	}
	p.Table(summary)
	for _, versions := range history.Versions {
		Versions(p, versions)
	}
	p.Gap()

	shown := First(history.Activations, limit)
	p.Table(HistoryEntries(shown, len(history.Skills) > 1, history.Agents))
	p.Gap()
	if len(shown) == 0 {
		p.Textf("No use is on record.")
	} else {
		shownOf(p, len(shown), len(history.Activations), "use", "in "+wording.Count(history.Sessions, "session"))
	}
	Evidence(p, history.Agents, history.Window, history.Problems)
}

// HistoryEntries is a table of activations. With named set, it says which skill each is of.
func HistoryEntries(entries []health.HistoryEntry, named bool, present []health.Coverage) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "WHEN"}, {Title: "SKILL", Min: 14}, {Title: "AGENT", Drop: 2}, {Title: "BY"}, {Title: "OUTCOME", Min: 8}, {Title: "PROJECT", Min: 8, Drop: 1},
		{Title: "ENGAGED", Right: true, Drop: 4}, {Title: "TOKENS", Right: true}, {Title: "SESSION", Drop: 3},
	}}
	for _, o := range entries {
		by, outcome := cmp.Or(onlyIf(o.Kind == evidence.Preload, "preload"), onlyIf(o.Inferred, "inferred"), string(o.By)), style.Outcome(o.Outcome)
		inferred := slices.ContainsFunc(present, func(c health.Coverage) bool { return c.Agent == o.Agent && c.Inferred })
		outcome.Text = cmp.Or(string(o.Refusal), outcome.Text)
		table.Add(style.Text(style.Stamp(o.Time)), style.Text(onlyIf(named, o.Skill)), agentCell(o.Agent, present), style.Text(by), outcome,
			style.Text(filepath.Base(o.Project)), Figure(o.Engaged), recorded(o.Tokens.Total(), inferred), style.Dim(ShortID(o.Session)))
	}
	return table
}

// recorded is a figure that the logs of an agent with inferred fires do not have.
func recorded[N int | int64](n N, inferred bool) style.Cell {
	if inferred {
		return style.Dim("?")
	}
	return Figure(n)
}

// ShortID is enough of a session's id to find it again. Ids that start with a time need more: a UUID of version 7,
// and one such as ses_0123456789ab….
func ShortID(id string) string {
	const random, timed = 8, 13
	if len(id) > timed+1 && (id[timed+1] == '7' || strings.HasPrefix(id, "ses_")) {
		return id[:timed]
	}
	return id[:min(random, len(id))]
}
