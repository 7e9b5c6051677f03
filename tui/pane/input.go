package pane

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/st/tui/style"
)

// Input is a line of text that is typed at its end.
type Input struct {
	Text   string
	Typing bool
}

// Key takes a key while the user is typing. The arrows up and down are left to the screen.
func (in *Input) Key(key tea.KeyPressMsg) bool {
	if !in.Typing {
		return false
	}
	switch runes := []rune(in.Text); key.String() {
	case "up", "down", "pgup", "pgdown":
		return false
	case "enter", "tab":
		in.Typing = false
	case "esc":
		*in = Input{}
	case "backspace":
		in.Text = string(runes[:max(0, len(runes)-1)])
	case "ctrl+u":
		in.Text = ""
	case "ctrl+w":
		in.Text = in.Text[:strings.LastIndex(strings.TrimRight(in.Text, " "), " ")+1]
	default:
		in.Text += style.Line(key.Text)
	}
	return true
}

// Line is as much of the text's end as fits, with a cursor while the user is typing.
func (in *Input) Line(width int) string {
	text := in.Text
	if over := style.Width(text) - width; over > 0 {
		text = ansi.TruncateLeft(text, over+1, "…")
	}
	text = style.Accent.Render(text)
	if in.Typing {
		text += "▏"
	}
	return text
}

var doneTyping = Hint{"enter", "done"}

// Hints are the keys that end the typing.
func (*Input) Hints() []Hint { return []Hint{doneTyping, {"esc", "clear"}} }

// Typing reports whether the screen is taking text.
func Typing(screen Screen) bool { return slices.Contains(screen.Hints(), doneTyping) }
