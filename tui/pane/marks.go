package pane

import (
	"maps"
	"slices"
)

// markedRange is a range that is being marked: from an item to the cursor, beside the marks that there were.
type markedRange struct {
	from   string
	before map[string]bool
}

// Marked returns the marked items, or else the selected one.
func (l *List) Marked() []int {
	marked := l.marked()
	if len(marked) == 0 && l.Selected() >= 0 {
		return []int{l.Selected()}
	}
	return marked
}

func (l *List) marked() []int {
	return slices.DeleteFunc(l.all(), func(i int) bool { return !l.IsMarked(i) })
}

// IsMarked reports whether an item is marked.
func (l *List) IsMarked(i int) bool { return len(l.marks) > 0 && l.marks[l.ID(i)] }

// SetMarks marks items, or unmarks them.
func (l *List) SetMarks(marked bool, items ...int) {
	if l.marks == nil {
		l.marks = map[string]bool{}
	}
	for _, i := range items {
		if marked {
			l.marks[l.ID(i)] = true
		} else {
			delete(l.marks, l.ID(i))
		}
	}
}

// Unmark clears the marks, also in the lists that have since adopted them.
func (l *List) Unmark() {
	clear(l.marks)
	l.marking = nil
}

// dropStaleMarks forgets the marks of items that have left the list.
func (l *List) dropStaleMarks() {
	if len(l.marks) > 0 {
		marked := l.marked()
		clear(l.marks)
		l.SetMarks(true, marked...)
	}
}

// ToggleMark marks or unmarks the selected item, and moves on. While a range is being marked, it ends that.
func (l *List) ToggleMark() {
	if i := l.Selected(); i >= 0 && l.marking == nil {
		l.SetMarks(!l.IsMarked(i), i)
		l.moveTo(l.cursor + 1)
	}
	l.marking = nil
}

func (l *List) toggleAll() {
	l.marking = nil
	l.SetMarks(slices.ContainsFunc(l.order, func(i int) bool { return !l.IsMarked(i) }), l.order...)
}

func (l *List) toggleRange() {
	if l.marking != nil {
		l.marking = nil
		return
	}
	l.marking = &markedRange{from: l.ID(l.Selected()), before: maps.Clone(l.marks)}
	l.extendRange()
}

func (l *List) extendRange() {
	if l.marking == nil {
		return
	}
	from := l.place(l.marking.from)
	if from < 0 {
		l.marking = nil
		return
	}
	clear(l.marks)
	l.SetMarks(true, l.order[min(from, l.cursor):max(from, l.cursor)+1]...)
	maps.Copy(l.marks, l.marking.before)
}
