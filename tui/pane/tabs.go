package pane

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/style"
)

// Tab is one of several screens that share a place.
type Tab struct {
	Name   string
	Screen Screen
}

// Tabs shows one of its screens, under a header that they share.
type Tabs struct {
	Head    func(*style.Page)
	Tabs    []Tab
	Actions []Action
	At      int
}

// Bar draws names in a row with one picked out, by brackets as well as by its look.
func Bar(names []string, at int) string {
	var bar strings.Builder
	for i, name := range names {
		if i == at {
			bar.WriteString(style.Accent.Bold(true).Render("[" + name + "]"))
		} else {
			bar.WriteString(style.Faint.Render(" " + name + " "))
		}
	}
	return bar.String()
}

// Draw implements Screen.
func (t *Tabs) Draw(page style.Page, height int) []string {
	var lines, names []string
	if t.Head != nil {
		lines = indented(page, t.Head, height/4)
	}
	for _, tab := range t.Tabs {
		names = append(names, tab.Name)
	}
	lines = append(lines, Bar(names, t.At))
	if height > 12 {
		lines = append(lines, "")
	}
	return append(lines, t.Tabs[t.At].Screen.Draw(page, max(1, height-len(lines)))...)
}

// indented draws at most limit lines within the screen's margins.
func indented(page style.Page, draw func(*style.Page), limit int) []string {
	lines := Lines(page, page.Width-2, draw)
	lines = lines[:min(len(lines), limit)]
	for i := range lines {
		lines[i] = " " + lines[i]
	}
	return lines
}

// Key implements Screen. Tab leaves at either end, so that it goes through the whole program.
func (t *Tabs) Key(key tea.KeyPressMsg) (tea.Cmd, bool) {
	if cmd, ok := t.Tabs[t.At].Screen.Key(key); ok {
		return cmd, true
	}
	n, was := len(t.Tabs), t.At
	switch key.String() {
	case "right", "l", "]":
		t.At = (t.At + 1) % n
	case "left", "h", "[":
		t.At = (t.At + n - 1) % n
	case "tab":
		t.At = clamp(t.At+1, n)
	case "shift+tab":
		t.At = clamp(t.At-1, n)
	default:
		return actions(t.Actions).run(key.String(), 0)
	}
	return nil, t.At != was
}

// Hints implements Screen.
func (t *Tabs) Hints() []Hint {
	if inner := t.Tabs[t.At].Screen; Typing(inner) {
		return inner.Hints()
	}
	return append(append(t.Tabs[t.At].Screen.Hints(), actions(t.Actions).hints()...), Hint{"←→", "pane"})
}

// Adopt implements Screen.
func (t *Tabs) Adopt(old Screen) {
	if old, ok := old.(*Tabs); ok && len(old.Tabs) == len(t.Tabs) {
		t.At = old.At
		for i, tab := range t.Tabs {
			tab.Screen.Adopt(old.Tabs[i].Screen)
		}
	}
}

// Sync implements Screen.
func (t *Tabs) Sync(epoch Epoch) tea.Cmd { return t.Tabs[t.At].Screen.Sync(epoch) }
