package pane

import (
	"slices"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence/wording"
	"example.com/st/tui/keys"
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
	// Note explains the selected item below the table. Preview takes its place where there is room, beside the table or below it.
	Note, Preview func(p *style.Page, i int)
	// LoadPreview is for a preview that must be read first, off the program's goroutine.
	LoadPreview func(i int) (func(*style.Page), error)
	// PreviewWidth is how many columns a preview beside the table wants, if more than is usual.
	PreviewWidth int
	// Empty says how to fill the list, and Foot what its rows leave out.
	Empty, Foot string
	Terms       []Term

	// RowKeys and LateKeys need a selected item, and Keys do not. Hints come in the order of the fields, as room allows.
	RowKeys  []RowAction
	Keys     []Action
	LateKeys []RowAction
	// Markable lets the user mark items. Boxes shows the marks as those of a checklist.
	Markable, Boxes bool
	// Follow starts the cursor at the end, and keeps it there as the list grows unless the user has moved it.
	Follow bool

	listState
	// order has the items that pass the filter, as sorted. It is nil until needed.
	order    []int
	texts    func() []string
	rankings []func() []int
	layout   style.Layout
	fitted   int
	drawn    listPlaces
	preview  preview
}

// listState is what a rebuilt list adopts.
type listState struct {
	// started is set once the cursor has its first place, and the filter its input.
	started           bool
	cursor, top, page int
	// sorted is one more than the column that the list is sorted by.
	sorted   int
	reversed bool
	filter   textinput.Model
	// filtered is the filter's text when order was made.
	filtered string
	marks    map[string]bool
	marking  *markedRange
}

// RowAction is what a key does to the selected item of a list.
type RowAction struct {
	keys.Binding
	Do func(i int) tea.Msg
}

// OnRow makes an action for the selected item.
func OnRow(binding keys.Binding, do func(i int) tea.Msg) RowAction { return RowAction{binding, do} }

// Selected returns the item under the cursor, or -1.
func (l *List) Selected() int {
	if len(l.Shown()) == 0 {
		return -1
	}
	return l.order[l.cursor]
}

// Select puts the cursor on an item, or else on the first.
func (l *List) Select(i int) { l.moveTo(slices.Index(l.Shown(), i)) }

// Find sets the filter.
func (l *List) Find(filter string) {
	l.Shown()
	l.filter.SetValue(filter)
	l.filter.CursorEnd()
}

func (l *List) moveTo(at int) {
	l.cursor = clamp(at, len(l.order))
	l.extendRange()
}

func (l *List) move(binding keys.Binding, by int) Action {
	return Change(binding, func() { l.moveTo(l.cursor + by) })
}

// Browse gives the controls that only filter and move, after the given ones. While the user types, only the filter's hold.
func (l *List) Browse(first ...Action) Controls {
	l.Shown()
	clearFilter := func() { l.filter.Reset(); l.filter.Blur() }
	if l.filter.Focused() {
		return Controls{Input: &l.filter, Actions: []Action{
			Change(keys.Done, l.filter.Blur), Change(keys.Clear, clearFilter), l.move(keys.RowAbove, -1), l.move(keys.RowBelow, 1),
		}}
	}
	c := Controls{Terms: l.Terms}
	if l.filtered != "" {
		c = c.With(Change(keys.ClearFilter, clearFilter))
	}
	if c = c.With(first...); l.Len == 0 {
		return c
	}
	return c.With(Change(keys.Filter, func() { l.filter.Focus() })).With(l.moves()...)
}

// Controls implements Screen.
func (l *List) Controls() Controls {
	selected := l.Selected()
	if selected < 0 {
		return l.Browse(l.Keys...)
	}
	onSelected := func(rowActions ...RowAction) (actions []Action) {
		for _, action := range rowActions {
			actions = append(actions, On(action.Binding, func() tea.Msg { return action.Do(selected) }))
		}
		return actions
	}
	first := onSelected(l.RowKeys...)
	if len(l.marks) > 0 {
		// What can be done with the marks now matters more than the filter.
		first = slices.Concat(first, onSelected(l.LateKeys...), []Action{Change(keys.Unmark, l.Unmark)})
	}
	c := l.Browse(first...).With(l.Keys...)
	if l.Markable {
		c = c.With(Change(keys.Mark, l.ToggleMark), Change(keys.MarkRange, l.toggleRange), Change(keys.MarkAll, l.toggleAll))
	}
	return c.With(onSelected(l.LateKeys...)...).
		With(On(keys.Sort, l.pickOrder), Change(keys.Reverse, func() { l.sortBy(l.sorted, !l.reversed) })).
		With(onSelected(OnRow(keys.Copy, l.copyRow))...).With(l.preview.moves()...)
}

func (l *List) moves() []Action {
	return []Action{
		l.move(keys.Up, -1), l.move(keys.Down, 1), l.move(keys.PageUp, -l.page), l.move(keys.PageDown, l.page),
		l.move(keys.HalfUp, -l.page/2), l.move(keys.HalfDown, l.page/2), l.move(keys.First, -l.Len), l.move(keys.Last, l.Len),
	}
}

func (l *List) copyRow(i int) tea.Msg {
	text := l.rowText(i)
	if l.Copy != nil {
		text = l.Copy(i)
	}
	return copyText(text, "Copied: "+wording.Shorten(text, 200))
}

// Adopt implements Screen.
func (l *List) Adopt(screen Screen) {
	old, ok := screen.(*List)
	if !ok {
		return
	}
	selected := old.Selected()
	l.listState, l.order, l.preview.loader = old.listState, nil, old.preview.loader
	if l.sorted > len(l.Columns) {
		l.sorted = 0
	}
	l.Shown()
	l.dropStaleMarks()
	switch {
	case old.following():
		l.moveTo(l.Len)
	case l.ID != nil && selected >= 0 && old.cursor > 0:
		if at := l.place(old.ID(selected)); at >= 0 {
			l.cursor = at
		}
	}
}

// place is where the item with an id is shown, or -1.
func (l *List) place(id string) int {
	return slices.IndexFunc(l.order, func(i int) bool { return l.ID(i) == id })
}

func (l *List) following() bool {
	return l.Follow && l.sorted == 0 && !l.reversed && l.cursor >= len(l.order)-1
}

// Sync implements Screen.
func (l *List) Sync(epoch Epoch) tea.Cmd { return tea.Batch(l.loadPreview(epoch), l.prepare()) }

// prepare gets a long list ready for filtering and sorting while the user looks at it.
func (l *List) prepare() tea.Cmd {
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

// ListOf makes a list of a table, such as a printed report has too.
func ListOf(table *style.Table, empty string) *List {
	return &List{Columns: table.Columns, Len: len(table.Rows), Row: func(i int) []style.Cell { return table.Rows[i] }, Empty: empty}
}
