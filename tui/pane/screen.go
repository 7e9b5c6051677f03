// Package pane has the parts that every view of the TUI is made of: a list, a
// document, tabs, and a loader. A view is a function that builds one of them from a
// result value; when the result changes it is built again and adopts the old one's place.
package pane

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"example.com/st/tui/style"
)

// Screen is a part of the TUI.
type Screen interface {
	// Draw returns at most height lines of the page's width.
	Draw(page style.Page, height int) []string
	// Key reports whether the screen took the key.
	Key(key tea.KeyPressMsg) (tea.Cmd, bool)
	// Hints are the keys that it takes now, the most useful first.
	Hints() []Hint
	// Adopt takes over the cursor, filter and the like from the screen that it replaces.
	Adopt(old Screen)
	// Sync loads whatever is on view and older than the epoch.
	Sync(epoch Epoch) tea.Cmd
}

// Epoch counts the times that the data changed, and those that the user asked for it anew.
type Epoch struct {
	Changed, Asked int
}

// Hint is a key and what it does.
type Hint struct {
	Key, Help string
}

// Action is a key that a view adds. In a list, row is the index of the selected item.
type Action struct {
	Hint
	Do func(row int) tea.Cmd
}

// On makes an action.
func On(key, help string, do func(row int) tea.Cmd) Action { return Action{Hint{key, help}, do} }

type actions []Action

func (a actions) run(key string, row int) (tea.Cmd, bool) {
	if i := slices.IndexFunc(a, func(action Action) bool { return action.Key == key }); i >= 0 {
		return a[i].Do(row), true
	}
	return nil, false
}

func (a actions) hints() []Hint {
	hints := make([]Hint, len(a))
	for i, action := range a {
		hints[i] = action.Hint
	}
	return hints
}

// The messages by which screens talk to the program.
type (
	// Pushed opens a screen over the current one.
	Pushed struct {
		Title  string
		Screen Screen
	}
	// Noted shows a line until the next key.
	Noted struct {
		Text string
		Bad  bool
	}
	// Changed says that something was written: the top screen closes if Close is set, and all data is read again.
	Changed struct {
		Noted
		Close bool
	}
	// Applied runs a function on the program's goroutine.
	Applied func()
)

// Push opens a screen over the current one.
func Push(title string, screen Screen) tea.Cmd {
	return func() tea.Msg { return Pushed{title, screen} }
}

// Note shows a line until the next key.
func Note(text string) tea.Cmd { return func() tea.Msg { return Noted{Text: text} } }

// Outcome words how a change went.
func Outcome(done string, err error) Noted {
	if err != nil {
		return Noted{Text: err.Error(), Bad: true}
	}
	return Noted{Text: done}
}

func copyText(text string) tea.Cmd {
	return tea.Batch(tea.SetClipboard(style.Clean(text)), Note("Copied: "+text[:min(len(text), 200)]))
}

// Move returns where a movement key leads among n positions, of which a page shows so many.
func Move(key string, at, n, page int) (int, bool) {
	switch key {
	case "up", "k":
		at--
	case "down", "j":
		at++
	case "pgup", "ctrl+b":
		at -= page
	case "pgdown", "ctrl+f":
		at += page
	case "ctrl+u":
		at -= page / 2
	case "ctrl+d":
		at += page / 2
	case "home", "g":
		at = 0
	case "end", "G":
		at = n
	default:
		return at, false
	}
	return clamp(at, n), true
}

func clamp(at, n int) int { return max(0, min(at, n-1)) }

// Lines draws on a fresh page of the given width.
func Lines(page style.Page, width int, draw func(*style.Page)) []string {
	page.Width, page.Lines = max(1, width), nil
	draw(&page)
	// A report leaves a long command on one line for the terminal to wrap.
	var lines []string
	for _, line := range page.Lines {
		if style.Width(line) > page.Width {
			line = lipgloss.Wrap(line, page.Width, "")
		}
		lines = append(lines, strings.Split(line, "\n")...)
	}
	return lines
}
