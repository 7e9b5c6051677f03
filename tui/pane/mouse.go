package pane

import (
	tea "charm.land/bubbletea/v2"
)

// listPlaces is where the parts of a list were last drawn.
type listPlaces struct {
	// top is the table's first line, and width its columns.
	top, width int
	// titles is the line of the titles within the table, and rows has for each of its lines a place in the order, or -1.
	titles int
	rows   []int
}

// wheelLines is how far a turn of the wheel goes: down if positive, and 0 for another button.
func wheelLines(button tea.MouseButton) int {
	return map[tea.MouseButton]int{tea.MouseWheelUp: -3, tea.MouseWheelDown: 3}[button]
}

// Mouse implements Screen. A click selects a row, and opens one that is selected. On the mark it marks, and on a title it sorts.
func (l *List) Mouse(mouse tea.Mouse) tea.Msg {
	line, shown := mouse.Y-l.drawn.top, len(l.Shown())
	beyond := mouse.X >= l.drawn.width || line >= len(l.drawn.rows)
	switch by := wheelLines(mouse.Button); {
	case beyond && l.preview.shown != nil:
		return l.preview.shown.Mouse(mouse)
	case by != 0:
		l.moveTo(l.cursor + by)
	case beyond || line < 0:
	case line == l.drawn.titles:
		if column := l.layout.ColumnAt(mouse.X - l.gutter()); column >= 0 {
			l.sortBy(column+1, l.sorted == column+1 && !l.reversed)
		}
	case l.drawn.rows[line] >= 0 && l.drawn.rows[line] < shown:
		return l.clickRow(l.drawn.rows[line], mouse.X)
	}
	return nil
}

func (l *List) clickRow(at, x int) tea.Msg {
	l.filter.Blur()
	switch i := l.order[at]; {
	case x < l.gutter() && l.Markable:
		l.marking = nil
		l.SetMarks(!l.IsMarked(i), i)
	case at == l.cursor && len(l.RowKeys) > 0:
		return l.RowKeys[0].Do(i)
	}
	l.moveTo(at)
	return nil
}
