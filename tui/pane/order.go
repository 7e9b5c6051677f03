package pane

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// arrange filters and sorts the list, unless that is done.
func (l *List) arrange() {
	if l.order != nil {
		return
	}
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

// matches returns the items that have every word of the filter. If none does, it takes
// those whose first word has the filter's letters in order: "cst" finds commit-style.
func (l *List) matches() []int {
	words := strings.Fields(strings.ToLower(l.filter.Text))
	if len(words) == 0 {
		return l.all()
	}
	order := make([]int, 0, l.Len)
	for _, has := range []func(text, word string) bool{strings.Contains, spellsOut} {
		for i, text := range l.searchTexts()() {
			if !slices.ContainsFunc(words, func(word string) bool { return !has(text, word) }) {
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
