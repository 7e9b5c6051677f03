package tui

import (
	"path/filepath"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/pane"
	"example.com/st/tui/style"
)

const helpTitle = "Help"

// key gives a key to the screen on view, and failing that takes it as one of the program's own.
func (m *Model) key(key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	if name == "ctrl+c" {
		return tea.Quit
	}
	if cmd, taken := m.section().top().Key(key); taken {
		return cmd
	}
	helping := m.section().stack[len(m.section().stack)-1].Title == helpTitle
	switch n := len(m.sections); name {
	case "q":
		if !helping {
			return tea.Quit
		}
		m.pop()
	case "ctrl+z":
		return tea.Suspend
	case "esc", "backspace", "left", "h":
		m.pop()
	case "tab":
		m.at = (m.at + 1) % n
	case "shift+tab":
		m.at = (m.at + n - 1) % n
	case "?":
		if helping {
			m.pop()
		} else {
			m.push(pane.Pushed{Title: helpTitle, Screen: m.help()})
		}
	case "r":
		return m.refresh()
	case "a", "p", "w":
		return m.narrow(name)
	default:
		if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= n {
			if m.at == number-1 {
				m.section().stack = m.section().stack[:1]
			}
			m.at = number - 1
		}
	}
	return nil
}

// narrow moves the query on to the next agent, project or window.
func (m *Model) narrow(key string) tea.Cmd {
	data := m.data.Load()
	if data == nil {
		return nil
	}
	switch key {
	case "a":
		m.query.Agent = after(m.query.Agent, append([]string{""}, data.AllAgents...))
	case "p":
		m.query.Project = after(m.query.Project, append([]string{""}, data.AllProjects...))
	default:
		days := m.query.Days
		if days == 0 {
			days = data.Health.Days
		}
		windows := []int{1, 7, 14, 30, 90, 365}
		m.query.Days = windows[max(0, slices.IndexFunc(windows, func(w int) bool { return w > days }))]
	}
	return m.scan(true)
}

// after returns the choice that follows the current one, going round.
func after[T comparable](current T, choices []T) T {
	return choices[(slices.Index(choices, current)+1)%len(choices)]
}

// paste types text into a filter. Anywhere else it must not be taken for keys.
func (m *Model) paste(text string) {
	if top := m.section().top(); len(text) > 0 && pane.Typing(top) {
		top.Key(tea.KeyPressMsg{Code: tea.KeyExtended, Text: text[:min(len(text), 200)]})
	}
}

func (m *Model) wheel(button tea.MouseButton) {
	const lines = 3
	if key, ok := map[tea.MouseButton]rune{tea.MouseWheelUp: tea.KeyUp, tea.MouseWheelDown: tea.KeyDown}[button]; ok {
		for range lines {
			m.section().top().Key(tea.KeyPressMsg{Code: key})
		}
	}
}

func (m *Model) help() pane.Screen {
	here := m.section().top().Hints()
	return &pane.Doc{Text: func(p *style.Page) {
		for _, group := range []struct {
			title string
			hints []pane.Hint
		}{
			{"Here", here},
			{"Moving", []pane.Hint{
				{Key: "↑↓ j k", Help: "move, as the mouse wheel does; PgUp, PgDn, g and G go further"},
				{Key: "←→ h l", Help: "the view's other panes"},
				{Key: "tab", Help: "next pane or view; shift+tab goes back, and 1 to " + strconv.Itoa(len(m.sections)) + " jump"},
				{Key: "esc", Help: "clear the filter or the marks, or go back"},
				{Key: "q ctrl+c", Help: "quit"},
			}},
			{"Everywhere", []pane.Hint{
				{Key: "s S", Help: "sort by the next column; reverse"},
				{Key: "a p w", Help: "next agent, project or window"},
				{Key: "r", Help: "read everything again"},
			}},
		} {
			p.Headingf("%s", group.title)
			for _, hint := range group.hints {
				p.Cells("  "+style.Accent.Width(10).Render(hint.Key), style.Text(hint.Help))
			}
		}
	}}
}

// scopeText words the query.
func (m *Model) scopeText() string {
	text := "all agents"
	if m.query.Agent != "" {
		text = m.query.Agent
	}
	if m.query.Project != "" {
		text += " · " + filepath.Base(m.query.Project)
	}
	if data := m.data.Load(); m.query.Days > 0 {
		text += " · " + strconv.Itoa(m.query.Days) + "d"
	} else if data != nil {
		text += " · " + strconv.Itoa(data.Health.Days) + "d"
	}
	return text
}
