package view

import (
	"cmp"

	"example.com/st/evidence/budget"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// addition draws what installing something would do to an agent's listing.
func addition(p *style.Page, b *diagnosis.Budget, all bool) {
	a, limit := b.Addition, limitUnless(all || p.Width == 0, fewRows)
	p.Gap()
	p.Cells("", style.Cell{Text: b.Title, Look: &style.Heading},
		style.Textf(": the listing would go from %s to %s tokens in every session ", style.Number(a.Before.Tokens), style.Number(b.Tokens)), style.Dim("(predicted)"))
	if b.Limit > 0 {
		before := &diagnosis.Budget{Limit: b.Limit, Used: a.Before.Used, Wanted: a.Before.Wanted}
		p.Cells("now    ", append(budgetBar(before, 20), style.Text(" "+budgetFigures(before)))...)
		p.Cells("after  ", append(budgetBar(b, 20), style.Text(" "+budgetFigures(b)))...)
		p.Styledf(style.Faint, "The limit is %s.", b.Basis)
	}
	if n := len(a.PushedOut); n > 0 {
		p.Styledf(style.Warn, "%s of yours would lose %s description: %s.", wording.Count(n, "skill"), onlyIf(n == 1, "its")+onlyIf(n > 1, "their"), wording.Some(a.PushedOut, 6))
		if len(a.PushedOutInUse) > 0 {
			p.Styledf(style.Bad, "Of those you use %s.", wording.Some(a.PushedOutInUse, 6))
		}
	} else {
		p.Textf("%s", cmp.Or(b.Note, "None of your skills would lose its description."))
	}
	if len(a.Replaced) > 0 {
		p.Textf("It would replace %s.", wording.Some(a.Replaced, 6))
	}
	if a.Extras.Subagents > 0 {
		p.Textf("Besides, the entries of its %s take %s tokens in every session.", wording.Count(a.Extras.Subagents, "subagent"), style.Number(a.Extras.SubagentTokens))
	}
	if a.Extras.StartHook {
		p.Textf("It runs a hook when a session starts. That may add text, and st cannot tell how much without running it.")
	}
	table := &style.Table{Columns: []style.Column{{Title: "NEW SKILL", Min: 26}, {Title: "CTX", Right: true}, {Title: "CTX/FIRE", Right: true}, {Title: "LISTED", Min: 12}}}
	for _, s := range First(a.Added, limit) {
		state := style.Cell{Text: string(s.State), Look: &style.Warn}
		if s.State == budget.InFull {
			state.Look = &style.Good
		} else if s.State == "" {
			state.Text = "no: " + s.Reason
		}
		table.Add(style.Text(s.Name), Figure(s.Tokens), Figure(s.BodyTokens), state)
	}
	p.Gap()
	p.Table(table)
	leftOut(p, "and %d more (--all)", len(a.Added)-len(table.Rows))
	if len(a.Added) == 0 {
		p.Textf("It has no skill that %s would find; `st lint` says more.", b.Title)
	} else {
		p.Styledf(style.Faint, "%s", ctxLegend)
	}
	for _, sentences := range [][]string{a.Clashes, a.Overlaps} {
		p.Gap()
		notices(p, First(sentences, limit)...)
		leftOut(p, "and %d more (--all)", len(sentences)-len(First(sentences, limit)))
	}
}
