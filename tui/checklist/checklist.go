// Package checklist owns the question "which of these?", asked in the flow of a terminal.
package checklist

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/pane"
	"example.com/st/tui/style"
)

// List is a question, and a table with a box before each row.
type List struct {
	Title string
	Table *style.Table
	// Ticked has an entry for each row.
	Ticked []bool
	// Outcome, if set, says in a line what comes of the ticks as they are.
	Outcome func() string

	cursor, top, width, height int
	layout                     style.Layout
	done, accepted             bool
}

// Ask lets the user change the ticks, and reports whether they were accepted.
func (l *List) Ask() (bool, error) {
	_, err := tea.NewProgram(l).Run()
	return l.accepted && err == nil, err
}

// gutter is the columns of the cursor and the box, and frame the lines that are no rows.
const gutter, frame = 6, 6

// Init implements tea.Model.
func (l *List) Init() tea.Cmd {
	l.resize(80, 24)
	return nil
}

func (l *List) resize(width, height int) {
	if width > 0 && height > 0 {
		l.width, l.height, l.layout = width, max(1, height-frame), l.Table.Fit(max(1, width-gutter))
	}
}

// Update implements tea.Model.
func (l *List) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		l.resize(msg.Width, msg.Height)
	case tea.KeyPressMsg:
		l.press(msg.String())
		if l.done {
			return l, tea.Quit
		}
	}
	l.top = max(0, l.cursor-l.height+1, min(l.top, l.cursor, len(l.Ticked)-l.height))
	return l, nil
}

func (l *List) press(key string) {
	switch key {
	case "space", "x":
		l.Ticked[l.cursor] = !l.Ticked[l.cursor]
	case "a", "n":
		copy(l.Ticked, slices.Repeat([]bool{key == "a"}, len(l.Ticked)))
	case "enter":
		l.done, l.accepted = true, true
	case "q", "esc", "ctrl+c":
		l.done = true
	default:
		l.cursor, _ = pane.Move(key, l.cursor, len(l.Ticked), l.height)
	}
}

// View implements tea.Model. An answered list leaves nothing on the screen.
func (l *List) View() tea.View {
	if l.done {
		return tea.NewView("")
	}
	page := &style.Page{Width: l.width}
	page.Raw(style.Cell{Text: l.Title, Look: &style.Heading}.String())
	l.drawRows(page)
	status := fmt.Sprintf("%d of %d ticked", len(slices.DeleteFunc(slices.Clone(l.Ticked), func(t bool) bool { return !t })), len(l.Ticked))
	if below := len(l.Ticked) - l.top - l.height; below > 0 {
		status += fmt.Sprintf(" (%d more below)", below)
	}
	page.Raw(style.Line(status))
	if l.Outcome != nil {
		page.Raw(style.Line(l.Outcome()))
	}
	page.Raw(style.Faint.Render("space tick · a all · n none · enter go on · q cancel"))
	return tea.NewView(strings.Join(page.Lines, "\n"))
}

func (l *List) drawRows(page *style.Page) {
	page.Raw(strings.Repeat(" ", gutter) + l.layout.Row(l.layout.Titles()))
	for i := l.top; i < min(l.top+l.height, len(l.Ticked)); i++ {
		pointer, box := "  ", style.Faint.Render("[ ] ")
		if i == l.cursor {
			pointer = style.Accent.Render("▸ ")
		}
		if l.Ticked[i] {
			box = style.Good.Render("[x] ")
		}
		page.Raw(pointer + box + l.layout.Row(l.Table.Rows[i]))
	}
}
