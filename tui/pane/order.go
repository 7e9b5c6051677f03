package pane

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/style"
)

// Shown returns the items that pass the filter, in the order on view.
func (l *List) Shown() []int {
	if !l.started {
		l.started, l.filter = true, NewInput("/")
		if l.Follow {
			l.cursor = l.Len
		}
	}
	text := l.filter.Value()
	if l.order != nil && text == l.filtered {
		return l.order
	}
	// Clearing the filter leaves the cursor on its item.
	keep := -1
	if text != l.filtered {
		if text == "" && l.cursor < len(l.order) {
			keep = l.order[l.cursor]
		}
		l.filtered, l.cursor, l.marking = text, 0, nil
	}
	if l.arrange(); keep >= 0 {
		l.cursor = max(0, slices.Index(l.order, keep))
	}
	return l.order
}

// sortBy takes one more than the column, or 0 for the list's own order.
func (l *List) sortBy(sorted int, reversed bool) {
	l.sorted, l.reversed, l.order, l.cursor, l.marking = sorted, reversed, nil, 0, nil
}

func (l *List) pickOrder() tea.Msg {
	by := func(label string, sorted int) Choice {
		return Choice{Label: label, Current: l.sorted == sorted, Do: func() tea.Msg { l.sortBy(sorted, false); return nil }}
	}
	choices := []Choice{by("the usual order", 0)}
	for i, column := range l.Columns {
		if column.Title != "" && (i >= len(l.layout.Widths) || !l.layout.Blank[i]) {
			choices = append(choices, by(columnName(column), i+1))
		}
	}
	return Pick("Sort by", choices)
}

// columnName tells columns of one title apart by their groups.
func columnName(column style.Column) string {
	if column.Group == "" {
		return strings.ToLower(column.Title)
	}
	return strings.ToLower(column.Title) + " (" + column.Group + ")"
}

func (l *List) arrange() {
	if l.order = l.matches(); l.sorted > 0 {
		passes := make([]bool, l.Len)
		for _, i := range l.order {
			passes[i] = true
		}
		l.order = slices.DeleteFunc(slices.Clone(l.ranking(l.sorted-1)()), func(i int) bool { return !passes[i] })
	}
	if l.reversed {
		slices.Reverse(l.order)
	}
	l.cursor = clamp(l.cursor, len(l.order))
}

// ranking gives all items in the order of a column, sorting them once.
func (l *List) ranking(column int) func() []int {
	if l.rankings == nil {
		l.rankings = make([]func() []int, len(l.Columns))
	}
	if l.rankings[column] == nil {
		l.rankings[column] = sync.OnceValue(func() []int {
			order, compare := l.all(), l.comparison(column)
			slices.SortFunc(order, func(i, j int) int { return cmp.Or(compare(i, j), i-j) })
			return order
		})
	}
	return l.rankings[column]
}

func (l *List) all() []int {
	order := make([]int, l.Len)
	for i := range order {
		order[i] = i
	}
	return order
}

func (l *List) comparison(column int) func(i, j int) int {
	if l.Compare != nil {
		return l.Compare(column)
	}
	texts, figures := make([]string, l.Len), make([]float64, l.Len)
	for i := range l.Len {
		if row := l.Row(i); column < len(row) {
			texts[i], figures[i] = row[column].Text, row[column].Figure()
		}
	}
	if l.Columns[column].Right {
		return func(i, j int) int { return cmp.Compare(figures[j], figures[i]) }
	}
	return func(i, j int) int { return strings.Compare(texts[i], texts[j]) }
}

// matches returns the items that have every word of the filter, and none that follows a "!". If there is
// no such item, it takes those whose first word has the filter's letters in order: "cst" finds commit-style.
func (l *List) matches() []int {
	var wanted, unwanted []string
	for word := range strings.FieldsSeq(strings.ToLower(l.filtered)) {
		if rest, not := strings.CutPrefix(word, "!"); !not {
			wanted = append(wanted, word)
		} else if rest != "" {
			unwanted = append(unwanted, rest)
		}
	}
	if len(wanted)+len(unwanted) == 0 {
		return l.all()
	}
	order := make([]int, 0, l.Len)
	for _, has := range []func(text, word string) bool{strings.Contains, spellsOut} {
		for i, text := range l.searchTexts()() {
			if !slices.ContainsFunc(wanted, func(word string) bool { return !has(text, word) }) &&
				!slices.ContainsFunc(unwanted, func(word string) bool { return strings.Contains(text, word) }) {
				order = append(order, i)
			}
		}
		if len(order) > 0 {
			break
		}
	}
	return order
}

func spellsOut(text, word string) bool {
	name, _, _ := strings.Cut(text, " ")
	for _, letter := range word {
		var found bool
		if _, name, found = strings.Cut(name, string(letter)); !found {
			return false
		}
	}
	return true
}

func (l *List) searchTexts() func() []string {
	if l.texts == nil {
		l.texts = sync.OnceValue(func() []string {
			text, texts := l.Text, make([]string, l.Len)
			if text == nil {
				text = l.rowText
			}
			for i := range texts {
				texts[i] = strings.ToLower(text(i))
			}
			return texts
		})
	}
	return l.texts
}

func (l *List) rowText(i int) string {
	var words []string
	for _, cell := range l.Row(i) {
		if cell.Text != "" {
			words = append(words, cell.Text)
		}
	}
	return strings.Join(words, " ")
}
