package pane

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/keys"
	"example.com/st/tui/style"
)

// Tab is one of several screens that share a place.
type Tab struct {
	Name   string
	Screen Screen
}

// Tabs shows one of its screens, under a header that they share.
type Tabs struct {
	Head func(*style.Page)
	Tabs []Tab
	// Keys and Terms hold in every tab.
	Keys  []Action
	Terms []Term
	At    int

	// bar and body are the lines at which the names and the screen were last drawn.
	bar, body int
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

// NameAt returns which name a Bar has at a column, or -1.
func NameAt(names []string, x int) int {
	for i, name := range names {
		width := style.Width(name) + len("[]")
		if x >= 0 && x < width {
			return i
		}
		x -= width
	}
	return -1
}

func (t *Tabs) names() (names []string) {
	for _, tab := range t.Tabs {
		names = append(names, tab.Name)
	}
	return names
}

// Show goes to the tab with this name, or else to the first.
func (t *Tabs) Show(name string) { t.At = max(0, slices.Index(t.names(), name)) }

// Draw implements Screen.
func (t *Tabs) Draw(page style.Page, height int) []string {
	var lines []string
	if t.Head != nil {
		lines = indented(page, t.Head, height/4)
	}
	t.bar = len(lines)
	lines = append(lines, Bar(t.names(), t.At))
	if height-t.bar > 20 {
		lines = append(lines, "")
	}
	t.body = len(lines)
	return append(lines, t.Tabs[t.At].Screen.Draw(page, max(1, height-len(lines)))...)
}

// Controls implements Screen. The tab key is left to the program at either end, so that it goes through all views.
func (t *Tabs) Controls() Controls {
	n := len(t.Tabs)
	step := func(binding keys.Binding, by int) Action {
		return Change(binding, func() { t.At = (t.At + n + by) % n })
	}
	c := t.Tabs[t.At].Screen.Controls().With(t.Keys...).With(step(keys.NextPane, 1), step(keys.PrevPane, -1))
	if t.At < n-1 {
		c = c.With(step(keys.Next, 1))
	}
	if t.At > 0 {
		c = c.With(step(keys.Prev, -1))
	}
	c.Terms = slices.Concat(c.Terms, t.Terms)
	return c
}

// Mouse implements Screen.
func (t *Tabs) Mouse(mouse tea.Mouse) tea.Msg {
	if at := NameAt(t.names(), mouse.X); mouse.Y == t.bar && mouse.Button == tea.MouseLeft && at >= 0 {
		t.At = at
		return nil
	}
	mouse.Y -= t.body
	return t.Tabs[t.At].Screen.Mouse(mouse)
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
