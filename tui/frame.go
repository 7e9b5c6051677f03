package tui

import (
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// bodyTop is the first line below the bar of sections and its rule.
const bodyTop = 2

// View implements tea.Model: a bar of sections, the screen, and a line of key hints.
func (m *Model) View() tea.View {
	sections, scope := m.title()+pane.Bar(m.sectionNames(), m.at), style.Dim(m.scopeText()).String()
	// A narrowed view must say so, so a scope that has no room beside the sections goes below them.
	lines := []string{m.spread(sections, scope), m.rule("")}
	if lines[0] == sections {
		lines[1] = m.rule(" " + scope + " ")
	}
	room := max(1, m.height-bodyTop-1)
	body := m.top().Draw(m.page(m.width), room)
	if m.scanErr != nil && m.data.Load() == nil && m.at != runsSection {
		body = pane.Lines(style.Page{}, m.width-1, func(p *style.Page) { p.Cells(" ", style.Cell{Text: m.scanErr.Error(), Look: &style.Bad}) })
	}
	lines = append(lines, body[:min(len(body), room)]...)
	for len(lines) < m.height-1 {
		lines = append(lines, "")
	}
	if m.popup != nil {
		m.drawPopup(lines)
	}
	lines = append(lines, m.bottomBar())
	lines = lines[:min(len(lines), max(m.height, 0))]
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, m.width, "")
	}
	v := tea.NewView(strings.Join(lines, "\n"))
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	return v
}

// paths is a page of no width, which is for shortening paths. Any goroutine may call it.
func (m *Model) paths() *style.Page { return &style.Page{Home: m.options.Home} }

func (m *Model) page(width int) style.Page { return style.Page{Width: width, Home: m.options.Home} }

func (m *Model) title() string {
	return style.Bold.Render(" " + strings.TrimSpace("st "+m.options.Label) + " ")
}

func (m *Model) sectionNames() (names []string) {
	for i, s := range m.sections {
		names = append(names, fmt.Sprintf("%d %s", i+1, s.stack[0].Title))
	}
	return names
}

// mouse gives a click or a turn of the wheel to what is under it.
func (m *Model) mouse(mouse tea.Mouse) tea.Msg {
	switch clicked := mouse.Button == tea.MouseLeft; {
	case m.popup != nil:
		return m.mouseOnPopup(mouse)
	case clicked && mouse.Y == 0:
		if at := pane.NameAt(m.sectionNames(), mouse.X-style.Width(m.title())); at >= 0 {
			m.goTo(at)
		}
	case clicked && mouse.Y == 1 && len(m.live) > 0 && mouse.X >= m.width-style.Width(m.liveText()):
		return m.followLive()
	default:
		mouse.Y -= bodyTop
		return m.top().Mouse(mouse)
	}
	return nil
}

// spinEvery is how often the spinner turns. Work that ends sooner shows none.
const spinEvery = 200 * time.Millisecond

// spin keeps the spinner turning while there is something to wait for.
func (m *Model) spin() tea.Cmd {
	busy := m.scanning || m.scanErr == nil && m.top().Controls().Loading
	if m.slow = m.slow && busy; !busy || m.spinning || m.backend.Watcher == nil {
		return nil
	}
	m.spinning = true
	tick := m.spinner.Tick()
	return tea.Tick(spinEvery, func(time.Time) tea.Msg { return tick })
}

// rule is the line under the top bar. It says where the user is, how far long work has got, and whether a run is in progress.
func (m *Model) rule(right string) string {
	left := "─"
	if stack := m.section().stack; len(stack) > 1 {
		var titles []string
		for _, frame := range stack {
			titles = append(titles, style.Line(frame.Title))
		}
		left = "─ " + strings.Join(titles, " › ") + " "
	}
	if m.slow {
		busy := " " + m.spinner.View() + " "
		if done, total := m.backend.Scanner.Progress(); m.scanning && total > done {
			busy += view.Reading(done, total) + " "
		}
		right = style.Accent.Render(busy) + right
	}
	right += m.liveText()
	room := max(0, m.width-style.Width(right))
	left = ansi.Truncate(left, room, "…")
	return style.Faint.Render(left+strings.Repeat("─", room-style.Width(left))) + right
}

func (m *Model) bottomBar() string {
	note := m.note
	// With no data the error fills the screen, and this line is free to say how to leave.
	if note.Text == "" && m.scanErr != nil && m.data.Load() != nil {
		note = pane.Outcome("", m.scanErr)
	}
	if note.Text != "" {
		look := &style.Good
		if note.Bad {
			look = &style.Bad
		}
		return " " + style.Cell{Text: m.paths().Shorten(note.Text), Look: look}.String()
	}
	var here, always []keys.Binding
	for _, action := range m.controls().Reachable() {
		switch {
		case action.Kind == keys.Global:
			always = append(always, action.Binding)
		case action.Keys()[0] == keys.Back.Keys()[0]:
			here = append([]keys.Binding{action.Binding}, here...)
		default:
			here = append(here, action.Binding)
		}
	}
	right := pane.Hints(m.width, always...)
	return m.spread(" "+pane.Hints(m.width-style.Width(right)-4, here...), right)
}

// spread puts two texts at the ends of a line, or the left alone if both do not fit.
func (m *Model) spread(left, right string) string {
	gap := m.width - 1 - style.Width(left) - style.Width(right)
	if gap < 1 {
		return left
	}
	return left + strings.Repeat(" ", gap) + right
}
