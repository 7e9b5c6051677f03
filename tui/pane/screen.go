// Package pane has the parts that every view of the TUI is made of: a list, a document,
// tabs, a loader, a picker and a prompt. A view is a function that builds one of them from a
// result value; when the result changes it is built again and adopts the old one's place.
package pane

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"example.com/st/tui/style"
)

// Screen is a part of the TUI.
type Screen interface {
	// Draw returns at most height lines of the page's width.
	Draw(page style.Page, height int) []string
	// Controls are what it takes from the user now.
	Controls() Controls
	// Mouse takes a click or a turn of the wheel, at a place within what was last drawn.
	Mouse(tea.Mouse) tea.Msg
	// Adopt takes over the cursor, filter and the like from the screen that it replaces.
	Adopt(old Screen)
	// Sync loads whatever is on view and older than the epoch.
	Sync(epoch Epoch) tea.Cmd
}

// Epoch counts the times that the data changed, and those that the user asked for it anew.
type Epoch struct {
	Changed, Asked int
}

// The messages by which screens talk to the program.
type (
	// Pushed opens a screen over the current one, or with Replace set in its place.
	Pushed struct {
		Title   string
		Screen  Screen
		Replace bool
	}
	// Popup opens a screen in a box over the current one. Its size is that of the inside, as far as there is room.
	Popup struct {
		Title         string
		Screen        Screen
		Width, Height int
	}
	// Closed closes the popup. Then is the message that follows, if any.
	Closed struct{ Then tea.Msg }
	// Noted shows a line until the next key.
	Noted struct {
		Text string
		Bad  bool
	}
	// Applied runs a function on the program's goroutine.
	Applied func()
)

// Push opens a screen over the current one.
func Push(title string, screen Screen) Pushed { return Pushed{Title: title, Screen: screen} }

// Note shows a line until the next key.
func Note(text string) Noted { return Noted{Text: text} }

// Outcome words how a change went.
func Outcome(done string, err error) Noted {
	if err != nil {
		return Noted{Text: err.Error(), Bad: true}
	}
	return Noted{Text: done}
}

// Later does slow work off the program's goroutine.
func Later(work tea.Cmd) tea.Msg { return work }

func copyText(text, said string) tea.Msg {
	return Later(tea.Batch(tea.SetClipboard(style.Clean(text)), func() tea.Msg { return Note(said) }))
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

// indented draws at most limit lines within the screen's margins.
func indented(page style.Page, draw func(*style.Page), limit int) []string {
	lines := Lines(page, page.Width-2, draw)
	lines = lines[:max(0, min(len(lines), limit))]
	for i := range lines {
		lines[i] = " " + lines[i]
	}
	return lines
}
