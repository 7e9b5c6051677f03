package pane

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/style"
)

// List is a table with a cursor, a filter, sorting and marks. It asks only for the
// rows on view, so it may be of any length. Every function takes an item's index.
type List struct {
	Columns []style.Column
	Len     int
	Row     func(i int) []style.Cell
	// ID names an item for the cursor and the marks, so that they stay with it when the list is rebuilt.
	ID func(i int) string
	// Group, if set, is the heading that an item stands under while the list is unsorted.
	Group func(i int) string
	// Compare gives the order of items by a column. Without it the cells' text does.
	Compare func(column int) func(i, j int) int
	// Text is what the filter searches; by default the row's cells.
	Text func(i int) string
	// Copy is what y copies; by default the row.
	Copy func(i int) string

	// Head goes above the table, given the selected item or -1.
	Head func(p *style.Page, i int)
	// Note explains the selected item below the table. Preview takes its place, beside the table, where there is room.
	Note, Preview func(p *style.Page, i int)
	// Empty says how to fill the list.
	Empty string

	// Actions and Late ones need a selected item, and Keys do not. Hints come in the order of the fields, as room allows.
	Actions, Keys, Late []Action
	// Markable lets space mark items.
	Markable bool
	// Follow keeps the cursor at the end as the list grows, if it is there.
	Follow bool

	listState
	// order has the items that pass the filter, as sorted. It is nil until needed.
	order    []int
	texts    func() []string
	rankings []func() []int
	layout   style.Layout
	fitted   int
}

// listState is what a rebuilt list adopts.
type listState struct {
	cursor, top, page int
	// sorted is one more than the column that the list is sorted by.
	sorted   int
	reversed bool
	filter   Input
	marks    map[string]bool
}

// Selected returns the item under the cursor, or -1.
func (l *List) Selected() int {
	l.arrange()
	if len(l.order) == 0 {
		return -1
	}
	return l.order[l.cursor]
}

// Marked returns the marked items, or else the selected one.
func (l *List) Marked() []int {
	var marked []int
	for i := range l.Len {
		if l.isMarked(i) {
			marked = append(marked, i)
		}
	}
	if len(marked) == 0 && l.Selected() >= 0 {
		return []int{l.Selected()}
	}
	return marked
}

// Unmark clears the marks, also in the lists that have since adopted them.
func (l *List) Unmark() { clear(l.marks) }

func (l *List) isMarked(i int) bool { return len(l.marks) > 0 && l.marks[l.ID(i)] }

// Find sets the filter.
func (l *List) Find(filter string) {
	l.filter.Text, l.order, l.cursor = filter, nil, 0
}

// Key implements Screen.
func (l *List) Key(key tea.KeyPressMsg) (tea.Cmd, bool) {
	if l.edit(key) {
		return nil, true
	}
	name, selected := key.String(), l.Selected()
	if cmd, ok := actions(l.Keys).run(name, selected); ok || l.Len == 0 {
		return cmd, ok
	}
	switch {
	case name == "/":
		l.filter.Typing = true
	case name == "esc" && l.filter.Text != "":
		l.keepingPlace(func() { l.filter = Input{} })
	case name == "esc" && len(l.marks) > 0:
		l.Unmark()
	case name == "s":
		l.sortNext()
	case name == "S":
		l.reversed, l.order, l.cursor = !l.reversed, nil, 0
	case selected < 0:
		return nil, false
	case name == "y" && l.Copy != nil:
		return copyText(l.Copy(selected)), true
	case name == "y":
		return copyText(l.rowText(selected)), true
	case name == "space" && l.Markable:
		l.toggle(l.ID(selected))
		l.cursor = clamp(l.cursor+1, len(l.order))
	default:
		var moved bool
		if l.cursor, moved = Move(name, l.cursor, len(l.order), l.page); !moved {
			return actions(slices.Concat(l.Actions, l.Late)).run(name, selected)
		}
	}
	return nil, true
}

func (l *List) toggle(id string) {
	if l.marks == nil {
		l.marks = map[string]bool{}
	}
	if l.marks[id] {
		delete(l.marks, id)
	} else {
		l.marks[id] = true
	}
}

// edit takes a key for the filter. Clearing it leaves the cursor on its item.
func (l *List) edit(key tea.KeyPressMsg) bool {
	typed := l.filter
	if !typed.Key(key) {
		return false
	}
	if typed.Text == "" {
		l.keepingPlace(func() { l.filter = typed })
		return true
	}
	l.filter.Typing = typed.Typing
	if typed.Text != l.filter.Text {
		l.Find(typed.Text)
	}
	return true
}

// sortNext sorts by the next column on view, and after the last goes back to the list's own order.
func (l *List) sortNext() {
	l.reversed, l.order, l.cursor = false, nil, 0
	for l.sorted++; l.sorted <= len(l.Columns); l.sorted++ {
		if i := l.sorted - 1; l.Columns[i].Title != "" && (i >= len(l.layout.Widths) || l.layout.Widths[i] > 0) {
			return
		}
	}
	l.sorted = 0
}

func (l *List) keepingPlace(change func()) {
	selected := l.Selected()
	change()
	l.order = nil
	l.arrange()
	l.cursor = max(0, slices.Index(l.order, selected))
}

// Hints implements Screen.
func (l *List) Hints() []Hint {
	if l.filter.Typing {
		return l.filter.Hints()
	}
	if l.Len == 0 {
		return actions(l.Keys).hints()
	}
	hints := append(actions(l.Actions).hints(), Hint{"/", "filter"}, Hint{"s", "sort"})
	hints = append(hints, actions(l.Keys).hints()...)
	if l.Markable {
		hints = append(hints, Hint{"space", "mark"})
	}
	return append(append(hints, actions(l.Late).hints()...), Hint{"y", "copy"})
}

// Adopt implements Screen.
func (l *List) Adopt(screen Screen) {
	old, ok := screen.(*List)
	if !ok {
		return
	}
	selected := old.Selected()
	l.listState, l.order = old.listState, nil
	if l.sorted > len(l.Columns) {
		l.sorted = 0
	}
	l.arrange()
	switch {
	case l.Follow && old.cursor > 0 && old.cursor == len(old.order)-1:
		l.cursor = clamp(len(l.order), len(l.order))
	case l.ID != nil && selected >= 0 && old.cursor > 0:
		id := old.ID(selected)
		if at := slices.IndexFunc(l.order, func(i int) bool { return l.ID(i) == id }); at >= 0 {
			l.cursor = at
		}
	}
}

// Sync implements Screen. It gets a long list ready for filtering and sorting while the user looks at it.
func (l *List) Sync(Epoch) tea.Cmd {
	if l.texts != nil {
		return nil
	}
	const long = 10_000
	texts := l.searchTexts()
	var rankings []func() []int
	for column := 0; column < len(l.Columns) && l.Len > long; column++ {
		rankings = append(rankings, l.ranking(column))
	}
	return func() tea.Msg {
		texts()
		for _, ranking := range rankings {
			ranking()
		}
		return nil
	}
}
