package view

import (
	"cmp"

	"example.com/st/evidence"
	"example.com/st/evidence/budget"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// addition draws what installing something would do to an agent's listing.
func addition(p *style.Page, b *diagnosis.Budget, all bool) {
	a, limit := b.Addition, limitUnless(all || p.Width == 0, fewRows)
	p.Gap()
	additionCost(p, b)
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
	addedSkills(p, b, limit)
	for _, sentences := range [][]string{a.Clashes, a.Overlaps} {
		p.Gap()
		notices(p, First(sentences, limit)...)
		moreRows(p, len(sentences)-len(First(sentences, limit)))
	}
}

// additionCost leads with what every request would gain.
func additionCost(p *style.Page, b *diagnosis.Budget) {
	a := b.Addition
	subagents := a.Extras.SubagentTokens - a.ReplacedExtras.SubagentTokens
	change, verb := b.Tokens-a.Before.Tokens+subagents, "add"
	if change < 0 {
		change, verb = -change, "save"
	}
	cost := "about " + style.Number(change) + " tokens"
	switch {
	case a.Extras.StartHook && change == 0:
		cost = "whatever its hook prints"
	case a.Extras.StartHook:
		cost += ", apart from the text of its hook,"
	}
	p.Cells("", style.Cell{Text: b.Title, Look: &style.Heading}, style.Textf(": it would %s %s in every session ", verb, cost), style.Dim("(predicted)"))
	if a.Extras.StartHook {
		p.Styledf(style.Warn, "It runs a hook when a session starts. That may add text, and st cannot tell how much without running it.")
	}
	if a.Extras.Subagents > 0 {
		p.Textf("Its %s would take %s tokens, outside the listing.", wording.Count(a.Extras.Subagents, "subagent"), style.Number(a.Extras.SubagentTokens))
	}
	if before, after := style.Number(a.Before.Tokens), style.Number(b.Tokens); before != after {
		p.Textf("The listing would go from %s to %s tokens.", before, after)
	} else {
		p.Textf("The listing would stay at about %s tokens.", after)
	}
}

func addedSkills(p *style.Page, b *diagnosis.Budget, limit int) {
	a := b.Addition
	if len(a.Added) == 0 {
		p.Textf("It has no skill that %s would find%s.", b.Title, onlyIf(a.Extras == evidence.PluginExtras{}, "; if it should have one, `st lint` says more"))
		return
	}
	table := &style.Table{Columns: []style.Column{{Title: "NEW SKILL", Min: 26}, {Title: "CTX", Right: true}, {Title: "CTX/FIRE", Right: true}, {Title: "LISTED", Min: 12}}}
	for _, s := range First(a.Added, limit) {
		state := style.Cell{Text: string(s.State), Look: &style.Warn}
		switch s.State {
		case budget.InFull:
			state.Look = &style.Good
		case "":
			state.Text = "no: " + s.Reason
		default:
		}
		table.Add(style.Text(s.Name), Figure(s.Tokens), Figure(s.BodyTokens), state)
	}
	p.Gap()
	p.Table(table)
	moreRows(p, len(a.Added)-len(table.Rows))
	p.Styledf(style.Faint, "%s", ctxLegend)
}
