package pane

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/st/tui/style"
)

// maxProse is the widest that a document gets, since longer lines are hard to read.
const maxProse = 150

// Doc is a report that scrolls.
type Doc struct {
	Text    func(*style.Page)
	Actions []Action

	lines              []string
	width, top, height int
}

// Draw implements Screen.
func (d *Doc) Draw(page style.Page, height int) []string {
	if d.width != page.Width {
		d.width, d.lines = page.Width, Lines(page, min(page.Width-2, maxProse), d.Text)
	}
	d.height = height
	if len(d.lines) > height {
		d.height = max(height-1, 1)
	}
	d.top = clamp(d.top, len(d.lines)-d.height+1)
	var lines []string
	for _, line := range d.lines[d.top:min(len(d.lines), d.top+d.height)] {
		lines = append(lines, " "+line)
	}
	if len(d.lines) > height {
		lines = append(lines, style.Faint.Render(fmt.Sprintf(" lines %d–%d of %d", d.top+1, d.top+len(lines), len(d.lines))))
	}
	return lines
}

// Key implements Screen.
func (d *Doc) Key(key tea.KeyPressMsg) (tea.Cmd, bool) {
	if cmd, ok := actions(d.Actions).run(key.String(), 0); ok {
		return cmd, true
	}
	if key.String() == "y" {
		var page style.Page
		d.Text(&page)
		return tea.Batch(tea.SetClipboard(ansi.Strip(strings.Join(page.Lines, "\n"))), Note("Copied this page")), true
	}
	var moved bool
	d.top, moved = Move(key.String(), d.top, len(d.lines)-d.height+1, d.height)
	return nil, moved
}

// Hints implements Screen.
func (d *Doc) Hints() []Hint { return append(actions(d.Actions).hints(), Hint{"y", "copy"}) }

// Adopt implements Screen.
func (d *Doc) Adopt(old Screen) {
	if old, ok := old.(*Doc); ok {
		d.top = old.top
	}
}

// Sync implements Screen.
func (*Doc) Sync(Epoch) tea.Cmd { return nil }
