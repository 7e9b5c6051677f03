package view

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Today draws the newest fires, all of them for limit 0, and the totals.
func Today(p *style.Page, today *activity.Today, limit int) {
	span := "today"
	if evidence.CalendarDays(today.From, today.Now) > 0 {
		span = "since " + today.From.Format(time.DateOnly)
	}
	all := Branches(today.Traces, false, nil)
	lines := Last(all, limit)
	earlierLeftOut(p, "fire", len(all)-len(lines))
	p.Table(Executions(lines, today))
	p.Gap()
	if today.Totals.Executions == 0 {
		p.Textf("No skill has fired %s.", span)
	} else {
		p.Textf("%s %s: %s.", wording.Count(today.Totals.Executions, "fire"), span, ExecutionTotals(today.Totals))
	}
	Evidence(p, today.Agents, evidence.Window{Now: today.Now}, today.Problems)
	if len(lines) == 0 {
		p.Next("st history", "lists earlier uses")
	} else {
		p.Next("st session "+wording.ShellQuote(sessionHandle(lines[len(lines)-1].Trace)), "shows a session's whole tree")
	}
}

func earlierLeftOut(p *style.Page, noun string, more int) {
	leftOut(p, "%d earlier "+noun+onlyIf(more != 1, "s")+" left out; --limit 0 shows all.", more)
}

// sessionHandle is what `st session` needs to find a trace's session.
func sessionHandle(t *activity.Trace) string {
	if t.Labelled() {
		return t.Session
	}
	return ShortID(t.Session)
}

// Executions is a table of the day's fires, a row for each line.
func Executions(lines []Branch, today *activity.Today) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "STARTED"}, {Title: "SKILL", Min: 18}, {Title: "AGENT", Drop: 3}, {Title: "STATUS"}, {Title: "TOOK", Right: true},
		{Title: "TOKENS", Right: true}, {Title: "COST", Right: true}, {Title: "CALLS", Right: true, Drop: 4}, {Title: "SESSION", Min: 13, Drop: 2},
		{Title: "ERROR", Min: 12, Drop: 1},
	}}
	layout := time.TimeOnly
	if evidence.CalendarDays(today.From, today.Now) > 0 {
		layout = "01-02 15:04"
	}
	for _, line := range lines {
		t, calls := line.Trace, int64(0)
		for _, count := range t.Tools {
			calls += int64(count.Count)
		}
		agent := agentCell(t.Agent, today.Agents)
		if !t.Logged && len(today.Agents) > 0 {
			agent = style.Dim("reported")
		}
		table.Add(style.Text(t.Started.Local().Format(layout)), style.Text(line.Guide+t.Skill), agent, style.Outcome(t.Status),
			style.Text(Milliseconds(t.DurationMS)), nonZero(t.Tokens.Total()), style.Text(Dollars(t.CostUSD)), nonZero(calls),
			style.Dim(sessionHandle(t)), style.Cell{Text: brief(t.Error), Look: &style.Bad})
	}
	return table
}

// ExecutionTotals words how the work under some fires ended and what they took.
func ExecutionTotals(totals activity.Totals) string {
	count := func(n int, word string) string { return onlyIf(n > 0, fmt.Sprint(n, " ", word)) }
	unknown := totals.Executions - totals.Successes - totals.Failures - totals.Aborted - totals.Running
	ends := joinWith(", ", count(totals.Successes, "succeeded"), count(totals.Failures, "failed"), count(totals.Aborted, "aborted"),
		count(totals.Running, "running"), count(unknown, "unknown"))
	mean := onlyIf(totals.MeanDurationMS != nil, Milliseconds(totals.MeanDurationMS)+" on average")
	return joinWith("; ", ends, mean, tokenCount(totals.Tokens), Dollars(totals.CostUSD))
}

// SkillDetail draws a skill's totals, its errors, and the tree of each fire in the result.
func SkillDetail(p *style.Page, detail *activity.SkillDetail) {
	p.Headingf("%s", detail.Skill)
	if detail.Executions == 0 {
		p.Textf("No fire is on record.")
	} else {
		p.Textf("%s: %s.", wording.Count(detail.Executions, "fire"), ExecutionTotals(detail.Totals))
	}
	if rate := successRate(detail); rate != "" {
		p.Textf("%s", rate)
	}
	if len(detail.Errors) > 0 {
		p.Headingf("Errors")
	}
	skillErrors(p, detail, 5, "%d more; --json lists them.")
	if n := len(detail.Traces); n == 1 {
		p.Headingf("Latest fire")
	} else if n > 1 {
		p.Headingf("Latest %d fires", n)
	}
	for _, fire := range detail.Traces {
		Tree(p, fire, style.Text(style.Stamp(fire.Started)+"  "))
	}
	p.Gap()
	Evidence(p, detail.Agents, evidence.Window{Now: detail.Now}, detail.Problems)
	if len(detail.Traces) > 0 {
		p.Next("st session "+wording.ShellQuote(sessionHandle(detail.Traces[0])), "shows the latest fire in its session")
	}
}

// successRate is rounded down, so that 100% means no failure.
func successRate(detail *activity.SkillDetail) string {
	if detail.SuccessRate == nil {
		return ""
	}
	return fmt.Sprintf("Success rate: %d%%.", 100*detail.Successes/(detail.Successes+detail.Failures))
}

func skillErrors(p *style.Page, detail *activity.SkillDetail, most int, more string) {
	for _, e := range First(detail.Errors, most) {
		p.Cells(fmt.Sprintf("%d × ", e.Count), style.Text(e.Error), style.Dim(" (last "+style.Stamp(e.Last)+")"))
	}
	leftOut(p, more, len(detail.Errors)-most)
}

// SkillTotals draws in a few lines how a skill's fires went in a window.
func SkillTotals(p *style.Page, detail *activity.SkillDetail, days int) {
	if detail.Executions == 0 {
		p.Textf("No fire in the %s.", LastDays(days))
	} else {
		p.Cells("", style.Cell{Text: wording.Count(detail.Executions, "fire") + " in the " + LastDays(days), Look: &style.Bold},
			style.Text(joinWith(" ", ": "+ExecutionTotals(detail.Totals)+".", successRate(detail))))
	}
	skillErrors(p, detail, 3, "%d more errors; `st detail` lists them.")
}

// SessionTrees draws each session's tree. They are the newest of the number found.
func SessionTrees(p *style.Page, trees *activity.SessionTrees, found int) {
	earlierLeftOut(p, "session", found-len(trees.Trees))
	for _, session := range trees.Trees {
		p.Gap()
		origin := []string{style.Stamp(session.Started), "self-reported"}
		if session.Logged {
			origin = []string{origin[0], session.Agent, filepath.Base(session.Project), session.ID}
		}
		p.Styledf(style.Faint, "%s", strings.Join(origin, "  "))
		Tree(p, session)
	}
	if found == 0 {
		p.Textf("No session is on record.")
	}
	p.Gap()
	Evidence(p, trees.Agents, evidence.Window{Now: trees.Now}, trees.Problems)
}
