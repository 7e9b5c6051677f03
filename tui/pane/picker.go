package pane

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/keys"
	"example.com/st/tui/style"
)

// Choice is a row of a picker.
type Choice struct {
	// Aside is shown faintly after the label.
	Label, Aside string
	// Current marks the choice that holds now, on which the cursor starts.
	Current bool
	Do      func() tea.Msg
}

// picker is a list from which one choice is taken.
type picker struct {
	*List
	choices []Choice
}

// Pick opens a picker.
func Pick(title string, choices []Choice) Popup {
	table := style.Table{Columns: []style.Column{{Min: 10}, {Min: 6, Tail: true}, {}}}
	for _, choice := range choices {
		current := style.Cell{Look: &style.Good}
		if choice.Current {
			current.Text = "✓"
		}
		table.Add(style.Text(choice.Label), style.Dim(choice.Aside), current)
	}
	p := &picker{ListOf(&table, "There is nothing to choose from."), choices}
	p.Select(slices.IndexFunc(choices, func(c Choice) bool { return c.Current }))
	return Popup{Title: title, Screen: p, Width: max(30, table.Fit(0).Width()+p.gutter()+2), Height: len(choices) + 2}
}

// Search opens a picker whose filter takes what is typed.
func Search(title string, choices []Choice) Popup {
	popup := Pick(title, choices)
	popup.Screen.(*picker).filter.Focus()
	const most = 14
	popup.Height = min(popup.Height, most)
	return popup
}

// Draw implements Screen. The first line is the filter's.
func (p *picker) Draw(page style.Page, height int) []string {
	lines := p.List.Draw(page, height)
	last, filter := max(0, len(lines)-1), []string{""}
	if p.filter.Focused() {
		filter = lines[last:]
	}
	return slices.Concat(filter, lines[:last])
}

func (p *picker) choose() tea.Msg {
	if i := p.Selected(); i >= 0 {
		return Closed{p.choices[i].Do()}
	}
	return nil
}

// Controls implements Screen. The cursor goes round at either end.
func (p *picker) Controls() Controls {
	step := func(binding keys.Binding, by int) Action {
		n := max(1, len(p.Shown()))
		return Change(binding, func() { p.moveTo((p.cursor + n + by) % n) })
	}
	dismiss := func() tea.Msg { return Closed{} }
	c := Controls{Actions: []Action{On(keys.Choose, p.choose), On(keys.Cancel, dismiss), step(keys.RowAbove, -1), step(keys.RowBelow, 1)}}
	if p.filter.Focused() {
		c.Input = &p.filter
	}
	return c.With(Change(keys.Filter, func() { p.filter.Focus() }), On(keys.Dismiss, dismiss), step(keys.Up, -1), step(keys.Down, 1)).With(p.moves()...)
}

// Mouse implements Screen. One click chooses.
func (p *picker) Mouse(mouse tea.Mouse) tea.Msg {
	if mouse.Button != tea.MouseLeft {
		return p.List.Mouse(mouse)
	}
	if rows := p.drawn.rows; mouse.Y > 0 && mouse.Y <= len(rows) && rows[mouse.Y-1] >= 0 {
		p.moveTo(rows[mouse.Y-1])
		return p.choose()
	}
	return nil
}
