package tui

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
)

// Checklist is the question "which of these?", asked in the flow of a terminal.
type Checklist struct {
	Title string
	Table *style.Table
	// Ticked has an entry for each row.
	Ticked []bool
	// Note, if set, says more about the row under the cursor than its cells have room for.
	Note func(row int) string
	// Outcome, if set, says what comes of the ticks as they are.
	Outcome func() string

	list           *pane.List
	width, height  int
	done, accepted bool
}

// Ask lets the user change the ticks, and reports whether they were accepted.
func (c *Checklist) Ask() (bool, error) {
	_, err := tea.NewProgram(c).Run()
	return c.accepted && err == nil, err
}

// Init implements tea.Model.
func (c *Checklist) Init() tea.Cmd {
	c.width, c.height, c.list = 80, 24, pane.ListOf(c.Table, "")
	c.list.ID, c.list.Boxes = strconv.Itoa, true
	for i, ticked := range c.Ticked {
		c.list.SetMarks(ticked, i)
	}
	return nil
}

func (c *Checklist) controls() pane.Controls {
	end := func(binding keys.Binding, accepted bool) pane.Action {
		return pane.Change(binding, func() { c.done, c.accepted = true, accepted })
	}
	tickAll := func(binding keys.Binding, ticked bool) pane.Action {
		return pane.Change(binding, func() { c.list.SetMarks(ticked, c.list.Shown()...) })
	}
	controls := c.list.Browse(pane.Change(keys.Tick, c.list.ToggleMark), tickAll(keys.TickAll, true), tickAll(keys.TickNone, false), end(keys.GoOn, true)).With(end(keys.Leave, false))
	controls.Actions = append(controls.Actions, end(keys.Interrupt, false))
	return controls
}

// Update implements tea.Model.
func (c *Checklist) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			c.width, c.height = msg.Width, msg.Height
		}
	case tea.PasteMsg:
		c.controls().Paste(msg.Content)
	case tea.KeyPressMsg:
		c.controls().Press(msg)
	}
	for i := range c.Ticked {
		c.Ticked[i] = c.list.IsMarked(i)
	}
	if c.done {
		return c, tea.Quit
	}
	return c, nil
}

// View implements tea.Model. An answered list leaves nothing on the screen.
func (c *Checklist) View() tea.View {
	if c.done {
		return tea.NewView("")
	}
	// Around the list are the title, the hints and the shell's line, besides the outcome; within it, titles and a status.
	const around, within = 3, 2
	page, outcome := &style.Page{Width: c.width}, &style.Page{Width: c.width}
	if row := c.list.Selected(); c.Note != nil && row >= 0 && c.Note(row) != "" {
		outcome.Styledf(style.Warn, "%s", c.Note(row))
	}
	if c.Outcome != nil {
		outcome.Textf("%s", c.Outcome())
	}
	page.Raw(style.Cell{Text: c.Title, Look: &style.Heading}.String())
	for _, line := range c.list.Draw(*page, min(c.height-around-max(1, len(outcome.Lines)), c.list.Len+within)) {
		page.Raw(line)
	}
	page.Lines = append(page.Lines, outcome.Lines...)
	var hints []keys.Binding
	for _, action := range c.controls().Reachable() {
		hints = append(hints, action.Binding)
	}
	page.Raw(pane.Hints(c.width, hints...))
	return tea.NewView(strings.Join(page.Lines, "\n"))
}
