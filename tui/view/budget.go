package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/st/evidence/budget"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// fewRows is how many rows a table of the budget has, unless all are asked for.
const fewRows = 8

// Budgets draws each agent's listing against its limit.
func Budgets(p *style.Page, budgets *diagnosis.Budgets, all bool) {
	if len(budgets.Agents) == 0 {
		p.Textf("No coding agent found. `st lint` measures the listing of a folder of skills.")
	}
	brief := briefBudgets(budgets.Agents, all || p.Width == 0)
	for _, budget := range budgets.Agents {
		if budget.Addition != nil {
			addition(p, budget, all)
		} else if !slices.Contains(brief, budget) {
			Budget(p, budget, all)
		}
	}
	if len(brief) > 0 {
		p.Gap()
		gauges(p, brief, "")
		p.Styledf(style.Faint, "--agent or --all shows what is in %s.", cmp.Or(onlyIf(len(brief) == 1, "this listing"), "these listings"))
	}
	if len(budgets.Problems) > 0 {
		p.Gap()
		Problems(p, budgets.Problems)
	}
}

// briefBudgets picks the listings that get one line. Of many, those are the ones that fit or whose agent has no history.
func briefBudgets(budgets []*diagnosis.Budget, all bool) []*diagnosis.Budget {
	if all || len(budgets) <= fewAgents {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(budgets), func(b *diagnosis.Budget) bool {
		return b.Addition != nil || !b.NoHistory && b.Limit > 0 && b.Wanted > b.Limit
	})
}

// Budget draws one agent's bar, who takes what, and the plan.
func Budget(p *style.Page, b *diagnosis.Budget, all bool) {
	basis, limit := "predicted", limitUnless(all, fewRows)
	if !b.Recorded.IsZero() {
		basis = "as recorded at " + style.Stamp(b.Recorded)
	} else if b.Guessed {
		basis = "a guess"
	}
	p.Gap()
	p.Cells("", style.Cell{Text: b.Title, Look: &style.Heading}, style.Textf(": %s, %s tokens in every session%s ", wording.Count(len(b.Skills), "skill")+onlyIf(b.BuiltIn > 0, " and "+style.Number(b.BuiltIn)+" built in"), style.Number(b.Tokens), onlyIf(b.BuiltInUncounted, ", plus its own skills")), style.Dim("("+basis+")"))
	switch {
	case b.Guessed:
		p.Textf("Names and descriptions take %s characters. How it lists them, and any limit, are not known.", style.Number(b.Used))
	case b.Limit == 0:
		p.Textf("%s characters, with no limit.", style.Number(b.Used))
	default:
		p.Cells("", append(budgetBar(b, 30), style.Text(" "+budgetFigures(b)))...)
		p.Styledf(style.Faint, "The limit is %s.", b.Basis)
	}
	if b.Note != "" {
		p.Textf("%s", b.Note)
	}
	owners := &style.Table{Columns: []style.Column{
		{Title: "FROM", Min: 12}, {Title: "SKILLS", Right: true}, {Title: "UNUSED", Right: true}, {Title: "NOT IN FULL", Right: true, Drop: 1},
		{Title: "CHARS", Right: true}, {Title: "NEEDS", Right: true},
	}}
	for _, o := range First(b.Owners, limit) {
		owners.Add(style.Text(o.Name), some(o.Skills), some(o.Idle), some(o.Short), Figure(o.Used), wants(b, o.Wanted))
	}
	p.Gap()
	p.Table(owners)
	moreRows(p, len(b.Owners)-len(owners.Rows))
	pluginCosts(p, b.Plugins, limit)
	skillShares(p, b, limit)
	plan(p, b)
}

// pluginCosts draws what plugins put into every session, in and beside the listing.
func pluginCosts(p *style.Page, costs []health.PluginCost, limit int) {
	table := &style.Table{Columns: []style.Column{
		{Title: "PLUGIN (TOKENS)", Min: 16}, {Title: "SKILLS", Right: true}, {Title: "COMMANDS", Right: true}, {Title: "SUBAGENTS", Right: true}, {Title: "HOOK TEXT", Right: true},
	}}
	for _, c := range First(costs, limit) {
		table.Add(append([]style.Cell{style.Text(c.Plugin), Figure(c.SkillTokens), onlyIf(c.CommandTokens > 0, Figure(c.CommandTokens))}, extras(c.PluginExtras)...)...)
	}
	p.Gap()
	p.Table(table)
	moreRows(p, len(costs)-len(table.Rows))
}

// wants is empty for a listing in which everything gets what it wants.
func wants(b *diagnosis.Budget, chars int) style.Cell {
	return onlyIf(b.Wanted != b.Used, Figure(chars))
}

// some is a count written in full, where zero is left out.
func some(n int) style.Cell { return onlyIf(n != 0, style.Text(strconv.Itoa(n))) }

func budgetFigures(b *diagnosis.Budget) string {
	wanted := onlyIf(b.Wanted > b.Used, ", and needs "+style.Number(b.Wanted))
	return fmt.Sprintf("%s of %s characters (%d%%)%s", style.Number(b.Used), style.Number(b.Limit), b.Used*100/b.Limit, wanted)
}

// budgetBar is a bar of the given width: what is used, what is free, and past a mark for the limit what does not fit.
func budgetBar(b *diagnosis.Budget, width int) []style.Cell {
	whole := max(b.Limit, b.Wanted, b.Used, 1)
	limit := max(1, b.Limit*width/whole)
	used := min(limit, (b.Used*width+whole-1)/whole)
	look := &style.Good
	if b.Wanted > b.Limit {
		look = &style.Warn
	}
	return []style.Cell{
		{Text: strings.Repeat("█", used), Look: look}, style.Dim(strings.Repeat("░", limit-used) + "│"),
		{Text: strings.Repeat("▒", width-limit), Look: &style.Bad},
	}
}

var losses = map[budget.Fit]string{budget.Cut: "cut short", budget.BareEntry: "listed by name only", budget.Omitted: "left out"}

// skillShares lists the skills in use that lose something first, then the largest.
func skillShares(p *style.Page, b *diagnosis.Budget, limit int) {
	shortened := func(s diagnosis.SkillShare) bool { return s.InUse && s.State != budget.InFull }
	shown := slices.Concat(slices.DeleteFunc(slices.Clone(b.Skills), func(s diagnosis.SkillShare) bool { return !shortened(s) }), slices.DeleteFunc(slices.Clone(b.Skills), shortened))
	shown = First(shown, limit)
	table := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 16}, {Title: "FROM", Min: 8, Drop: 1}, {Title: "IN USE"}, {Title: "CHARS", Right: true}, {Title: "NEEDS", Right: true}, {Title: "LISTED"},
	}}
	for _, s := range shown {
		use, state := style.Dim("no"), style.Cell{Text: string(s.State), Look: &style.Warn}
		if s.InUse {
			use = style.Text("yes")
		} else if s.UseUnknown {
			use = style.Status(health.StatusUnknown)
		}
		if b.Guessed {
			state = style.Cell{}
		} else if s.State == budget.InFull {
			state.Look = &style.Good
		}
		table.Add(style.Text(s.Name), style.Dim(s.Owner), use, Figure(s.Used), wants(b, s.Wanted), state)
	}
	p.Gap()
	p.Table(table)
	moreRows(p, len(b.Skills)-len(shown))
	p.Gap()
	for _, state := range []budget.Fit{budget.Cut, budget.BareEntry, budget.Omitted} {
		var names []string
		for _, s := range b.Skills {
			if s.State == state && (b.Note == "" || state == budget.Omitted) {
				names = append(names, s.Name)
			}
		}
		if len(names) > 0 {
			p.Cells("", style.Cell{Text: fmt.Sprintf("%d %s", len(names), losses[state]), Look: &style.Warn}, style.Text(": "+wording.Some(names, 6)+"."))
		}
	}
}

func plan(p *style.Page, b *diagnosis.Budget) {
	plan := b.Plan
	if len(plan.Short) > 0 {
		p.Textf("In use, and not described in full: %s.", wording.Some(plan.Short, 6))
	} else if b.Note == "" && !b.Guessed && slices.ContainsFunc(b.Skills, func(s diagnosis.SkillShare) bool { return s.InUse }) {
		p.Styledf(style.Good, "Every skill in use is described in full.")
	}
	either := "To make room for them, "
	if len(plan.Off) > 0 {
		p.Textf("Switching off %s makes room for them:", wording.Count(len(plan.Off), "unused skill"))
		p.Command("  ", p.Shorten(plan.Command))
		either = "Or else "
	}
	if plan.Setting != "" {
		p.Textf("%s%s%s.", either, plan.Setting, diagnosis.WhichAdds(plan.SettingTokens))
	}
	if len(plan.Shorten) > 0 {
		p.Textf("These descriptions are too long however much room there is, so shorten them: %s.", wording.Some(plan.Shorten, 6))
	}
	if plan.SettingForAll != "" && plan.SettingForAll != plan.Setting {
		p.Textf("To make room for every skill, %s%s.", plan.SettingForAll, diagnosis.WhichAdds(plan.SettingForAllTokens))
	}
}
