package tui

import (
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// View implements tea.Model: a bar of sections, the screen, and a line of key hints.
func (m *Model) View() tea.View {
	sections, scope := m.sectionBar(), style.Dim(m.scopeText()).String()
	// A narrowed view must say so, so a scope that has no room beside the sections goes below them.
	lines := []string{m.spread(sections, scope), m.breadcrumbs("")}
	if lines[0] == sections {
		lines[1] = m.breadcrumbs(" " + scope + " ")
	}
	room := max(1, m.height-len(lines)-1)
	body := m.section().top().Draw(style.Page{Width: m.width, Home: m.options.Home}, room)
	if m.scanErr != nil && m.data.Load() == nil && m.at != runsSection {
		body = pane.Lines(style.Page{}, m.width-1, func(p *style.Page) { p.Cells(" ", style.Cell{Text: m.scanErr.Error(), Look: &style.Bad}) })
	}
	lines = append(lines, body[:min(len(body), room)]...)
	for len(lines) < m.height-1 {
		lines = append(lines, "")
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

func (m *Model) sectionBar() string {
	names := make([]string, len(m.sections))
	for i, s := range m.sections {
		names[i] = fmt.Sprintf("%d %s", i+1, s.stack[0].Title)
	}
	return style.Bold.Render(" "+strings.TrimSpace("st "+m.options.Label)+" ") + pane.Bar(names, m.at)
}

// breadcrumbs is the rule under the top bar. It says where the user is, and how far a long scan has got.
func (m *Model) breadcrumbs(right string) string {
	left := "─"
	if stack := m.section().stack; len(stack) > 1 {
		var titles []string
		for _, frame := range stack {
			titles = append(titles, style.Line(frame.Title))
		}
		left = "─ " + strings.Join(titles, " › ") + " "
	}
	if !m.scanning.IsZero() && time.Since(m.scanning) >= progressEvery {
		if done, total := m.backend.Scanner.Progress(); total > done {
			right = style.Cell{Text: " " + view.Reading(done, total) + " ", Look: &style.Accent}.String()
		}
	}
	fill := strings.Repeat("─", max(0, m.width-style.Width(left+right)))
	return style.Faint.Render(left+fill) + right
}

func (m *Model) bottomBar() string {
	const always = "? help  q quit"
	note := m.note
	// With no data the error fills the screen, and this line is free to say how to leave.
	if note.Text == "" && m.scanErr != nil && m.data.Load() != nil {
		note = pane.Outcome("", m.scanErr)
	}
	if note.Bad {
		return " " + style.Cell{Text: note.Text, Look: &style.Bad}.String()
	} else if note.Text != "" {
		return " " + style.Cell{Text: note.Text, Look: &style.Good}.String()
	}
	top := m.section().top()
	hints := top.Hints()
	if len(m.section().stack) > 1 && !pane.Typing(top) {
		hints = append([]pane.Hint{{Key: "esc", Help: "back"}}, hints...)
	}
	line := ""
	for _, hint := range hints {
		next := line + " " + style.Accent.Render(hint.Key) + " " + style.Faint.Render(hint.Help) + " "
		if style.Width(next)+len(always)+1 >= m.width {
			break
		}
		line = next
	}
	if pane.Typing(top) {
		return line
	}
	return m.spread(line, style.Faint.Render(always))
}

// spread puts two texts at the ends of a line, or the left alone if both do not fit.
func (m *Model) spread(left, right string) string {
	gap := m.width - 1 - style.Width(left) - style.Width(right)
	if gap < 1 {
		return left
	}
	return left + strings.Repeat(" ", gap) + right
}
