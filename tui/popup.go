package tui

import (
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/st/tui/pane"
	"example.com/st/tui/style"
)

// popupInside is where the popup's screen lies, within its border.
func (m *Model) popupInside() image.Rectangle {
	// The border and the line of hints take three lines, and the bar of sections stays on view.
	width, height := max(1, min(m.popup.Width, m.width-2)), max(1, min(m.popup.Height, m.height-4))
	x, y := max(1, (m.width-width)/2), 2+max(0, (m.height-4-height)/3)
	return image.Rect(x, y, x+width, y+height)
}

// drawPopup draws the popup over the lines of the screen.
func (m *Model) drawPopup(lines []string) {
	inside := m.popupInside()
	page := m.page(inside.Dx())
	content, border := m.popup.Screen.Draw(page, inside.Dy()), style.Accent.Render
	title := ansi.Truncate(" "+style.Line(m.popup.Title)+" ", page.Width, "…")
	box := []string{border("╭") + style.Bold.Render(title) + border(strings.Repeat("─", page.Width-style.Width(title))+"╮")}
	for i := range inside.Dy() {
		line := ""
		if i < len(content) {
			line = content[i]
		}
		box = append(box, border("│")+style.Fill(line, page.Width)+border("│"))
	}
	box = append(box, border("╰"+strings.Repeat("─", page.Width)+"╯"))
	for i, line := range box {
		if y := inside.Min.Y - 1 + i; y < len(lines) {
			lines[y] = style.Fill(lines[y], inside.Min.X-1) + ansi.ResetStyle + line + ansi.TruncateLeft(lines[y], inside.Max.X+1, "")
		}
	}
}

// mouseOnPopup closes the popup at a click outside it.
func (m *Model) mouseOnPopup(mouse tea.Mouse) tea.Msg {
	inside := m.popupInside()
	if mouse.Button == tea.MouseLeft && !image.Pt(mouse.X, mouse.Y).In(inside) {
		return pane.Closed{}
	}
	mouse.X, mouse.Y = mouse.X-inside.Min.X, mouse.Y-inside.Min.Y
	return m.popup.Screen.Mouse(mouse)
}
