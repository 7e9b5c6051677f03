package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence/budget"
	"example.com/st/evidence/diagnosis"
	"example.com/st/tui/style"
)

// Gauges draws a line for each of the fullest listings: how much of its limit it takes, and what it costs.
func Gauges(p *style.Page, budgets *diagnosis.Budgets) {
	const most = 3
	all := slices.DeleteFunc(slices.Clone(budgets.Agents), func(b *diagnosis.Budget) bool { return len(b.Skills) == 0 })
	if slices.ContainsFunc(all, func(b *diagnosis.Budget) bool { return !b.NoHistory }) {
		all = slices.DeleteFunc(all, func(b *diagnosis.Budget) bool { return b.NoHistory })
	}
	fullness := func(b *diagnosis.Budget) float64 { return float64(b.Wanted*min(b.Limit, 1)) / float64(max(b.Limit, 1)) }
	slices.SortStableFunc(all, func(a, b *diagnosis.Budget) int { return cmp.Compare(fullness(b), fullness(a)) })
	gauges(p, First(all, most), onlyIf(len(all) > most, fmt.Sprintf(" · %d more", len(all)-most)))
}

// gauges draws a line for each listing. The last has an ending.
func gauges(p *style.Page, shown []*diagnosis.Budget, ending string) {
	width := 0
	for _, b := range shown {
		width = max(width, style.Width(b.Title))
	}
	lines := func(long bool) []string {
		return textsOf(shown, func(b *diagnosis.Budget) string {
			more := onlyIf(b == shown[len(shown)-1], ending)
			return style.Cell{Text: b.Title, Look: &style.Heading}.Padded(width) + " " + strings.Join(textsOf(append(gauge(b, long), style.Dim(more)), style.Cell.String), "")
		})
	}
	tooWide := func(line string) bool { return p.Width > 0 && style.Width(line) > p.Width }
	for _, line := range lines(!slices.ContainsFunc(lines(true), tooWide)) {
		p.Raw(line)
	}
}

func gauge(b *diagnosis.Budget, long bool) []style.Cell {
	cost := style.Number(b.Tokens) + " tokens a session"
	if b.Guessed {
		return []style.Cell{style.Text("listing not known · perhaps " + cost)}
	} else if b.Limit == 0 {
		return []style.Cell{style.Text("listing has no limit · " + cost)}
	}
	short := 0
	for _, skill := range b.Skills {
		if skill.State != budget.InFull {
			short++
		}
	}
	loss := style.Cell{Text: onlyIf(short > 0, " · "+style.Number(short)+" not in full"), Look: &style.Warn}
	if !long {
		return append(budgetBar(b, 10), style.Textf(" %d%% of the listing's %slimit", b.Used*100/b.Limit, onlyIf(b.Assumed, "assumed ")), cmp.Or(onlyIf(short > 0, loss), style.Text(" · "+style.Number(b.Tokens)+" tokens")))
	}
	return append(budgetBar(b, 20), style.Text(" listing: "+budgetFigures(b)), style.Dim(onlyIf(b.Recorded.IsZero(), ", predicted")+onlyIf(b.Assumed, ", limit assumed")), style.Text(" · "+cost), loss)
}
