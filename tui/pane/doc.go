package pane

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/st/tui/keys"
	"example.com/st/tui/style"
)

// maxProse is the widest that a document gets, since longer lines are hard to read.
const maxProse = 150

// Doc is a report that scrolls.
type Doc struct {
	Text  func(*style.Page)
	Keys  []Action
	Terms []Term

	// subject is what it is about. A page about something else starts at its top.
	subject string
	view    viewport.Model
	// top is the adopted place, until there are lines to scroll to it.
	top int
}

// Draw implements Screen.
func (d *Doc) Draw(page style.Page, height int) []string {
	top := max(d.top, d.view.YOffset())
	if width := max(1, page.Width-1); d.view.Width() != width {
		d.view.SetWidth(width)
		d.view.SetContentLines(Lines(page, min(page.Width-2, maxProse), d.Text))
	}
	total := d.view.TotalLineCount()
	shown := total
	if total > height {
		shown = max(height-1, 1)
	}
	d.view.SetHeight(shown)
	d.view.SetYOffset(top)
	d.top, top = 0, d.view.YOffset()
	var lines []string
	for line := range strings.SplitSeq(d.view.View(), "\n") {
		lines = append(lines, " "+strings.TrimRight(line, " "))
	}
	if shown < total {
		lines = append(lines, style.Faint.Render(fmt.Sprintf(" lines %d–%d of %d", top+1, top+shown, total)))
	}
	return lines
}

// Controls implements Screen.
func (d *Doc) Controls() Controls {
	v := &d.view
	return Controls{Actions: d.Keys, Terms: d.Terms}.With(
		On(keys.Copy, d.copy), Change(keys.Up, func() { v.ScrollUp(1) }), Change(keys.Down, func() { v.ScrollDown(1) }),
		Change(keys.PageUp, v.PageUp), Change(keys.PageDown, v.PageDown), Change(keys.HalfUp, v.HalfPageUp), Change(keys.HalfDown, v.HalfPageDown),
		Change(keys.First, func() { v.GotoTop() }), Change(keys.Last, func() { v.GotoBottom() }))
}

func (d *Doc) copy() tea.Msg {
	var page style.Page
	d.Text(&page)
	return copyText(ansi.Strip(strings.Join(page.Lines, "\n")), "Copied this page")
}

// Mouse implements Screen.
func (d *Doc) Mouse(mouse tea.Mouse) tea.Msg {
	d.view.SetYOffset(d.view.YOffset() + wheelLines(mouse.Button))
	return nil
}

// Adopt implements Screen.
func (d *Doc) Adopt(old Screen) {
	if old, ok := old.(*Doc); ok && old.subject == d.subject {
		d.top = max(old.top, old.view.YOffset())
	}
}

// Sync implements Screen.
func (*Doc) Sync(Epoch) tea.Cmd { return nil }
