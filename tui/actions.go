package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
)

// controls are those of the popup, or else those of the screen on view and then the program's own.
func (m *Model) controls() pane.Controls {
	c := m.viewControls()
	if m.popup != nil {
		c = m.popup.Screen.Controls()
	}
	c.Actions = slices.Concat(c.Actions, []pane.Action{pane.On(keys.Interrupt, quit)})
	return c
}

func quit() tea.Msg { return pane.Later(tea.Quit) }

func (m *Model) viewControls() pane.Controls {
	c, n := m.top().Controls(), len(m.sections)
	if len(m.section().stack) > 1 {
		c = c.With(pane.Change(keys.Back, m.pop))
	}
	c = c.With(pane.On(keys.Menu, m.menu), pane.On(keys.Help, m.help))
	if data := m.data.Load(); data != nil {
		c = c.With(m.scopeActions(data)...).With(pane.On(keys.Undo, m.undo))
	}
	if len(m.live) > 0 {
		c = c.With(pane.On(keys.Live, m.followLive))
	}
	c = c.With(pane.On(keys.Refresh, func() tea.Msg { return m.refresh() }))
	for i, s := range m.sections {
		c = c.With(pane.Change(keys.View(i+1, s.stack[0].Title), func() { m.goTo(i) }))
	}
	return c.With(
		pane.Change(keys.Next, func() { m.at = (m.at + 1) % n }), pane.Change(keys.Prev, func() { m.at = (m.at + n - 1) % n }),
		pane.On(keys.Suspend, func() tea.Msg { return pane.Later(tea.Suspend) }), pane.On(keys.Quit, quit))
}

// goTo goes to a section, or if that is on view back to its first screen.
func (m *Model) goTo(section int) {
	if m.at == section {
		m.section().stack = m.section().stack[:1]
	}
	m.at = section
}

// menu offers what the keys of the view do, to search by its words.
func (m *Model) menu() tea.Msg {
	var choices []pane.Choice
	for _, action := range m.viewControls().Reachable() {
		if action.Kind != keys.Moving && action.About != keys.Menu.About {
			choices = append(choices, pane.Choice{Label: action.About, Aside: action.Keys()[0], Do: action.Do})
		}
	}
	return pane.Search("Actions", choices)
}
