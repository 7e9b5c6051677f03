package pane

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/keys"
	"example.com/st/tui/style"
)

// Controls are what a screen takes from the user, and what it has to explain.
type Controls struct {
	// Actions come most useful first. Of two with the same key, the first has it.
	Actions []Action
	// Input is set while the user is typing. It gets pastes, and the keys that no action takes.
	Input *textinput.Model
	Terms []Term
	// Loading is set while there is nothing to show yet.
	Loading bool
}

// Term is a column or a word on the screen, and what it means.
type Term struct{ Word, Means string }

// Action is what a key does. The message that it returns is handled before the next key; it may be nil, or come from Later.
type Action struct {
	keys.Binding
	Do func() tea.Msg
}

// On makes an action.
func On(binding keys.Binding, do func() tea.Msg) Action { return Action{binding, do} }

// Change makes an action that only changes the screen.
func Change(binding keys.Binding, change func()) Action {
	return On(binding, func() tea.Msg { change(); return nil })
}

// With adds the actions of what lies around a screen, unless the user is typing.
func (c Controls) With(outer ...Action) Controls {
	if c.Input == nil {
		c.Actions = slices.Concat(c.Actions, outer)
	}
	return c
}

// Press does what a key is for.
func (c Controls) Press(pressed tea.KeyPressMsg) tea.Msg {
	for _, action := range c.Actions {
		if key.Matches(pressed, action.Binding.Binding) {
			return action.Do()
		}
	}
	if c.Input != nil {
		pressed.Text = style.Line(pressed.Text)
		*c.Input, _ = c.Input.Update(pressed) // a steady cursor asks for no command
	}
	return nil
}

// Paste types text. Where nothing takes text, it must not be taken for keys.
func (c Controls) Paste(text string) {
	if c.Input != nil {
		*c.Input, _ = c.Input.Update(tea.PasteMsg{Content: style.Line(text)})
	}
}

// Reachable leaves out the actions whose first key an earlier one has.
func (c Controls) Reachable() (actions []Action) {
	var taken []string
	for _, action := range c.Actions {
		if !slices.Contains(taken, action.Keys()[0]) {
			actions = append(actions, action)
		}
		taken = append(taken, action.Keys()...)
	}
	return actions
}

// Help draws bindings in the theme.
func Help() help.Model {
	return help.Model{ShortSeparator: "  ", Styles: help.Styles{ShortKey: style.Accent, ShortDesc: style.Faint, FullKey: style.Accent.Width(14)}}
}

// Hints is a line of as many of the bindings as fit the width, each by its first key.
func Hints(width int, bindings ...keys.Binding) string {
	var hints []key.Binding
	for _, binding := range bindings {
		if word := binding.Help().Desc; word != "" {
			binding.SetHelp(strings.Fields(binding.Help().Key)[0], word)
			hints = append(hints, binding.Binding)
		}
	}
	line := Help()
	line.SetWidth(max(1, width))
	return line.ShortHelpView(hints)
}

// NewInput makes a line of text to type in.
func NewInput(prompt string) textinput.Model {
	input := textinput.New()
	input.Prompt = prompt
	// That key would start a program to read the clipboard. The terminal's own paste needs none.
	input.KeyMap.Paste.Unbind()
	look := textinput.StyleState{Text: style.Accent}
	input.SetStyles(textinput.Styles{Focused: look, Blurred: look})
	return input
}

// DrawInput draws an input in at most the width, with the part around its cursor if not all fits.
func DrawInput(input *textinput.Model, width int) string {
	room := max(1, width-style.Width(input.Prompt)-1)
	if style.Width(input.Value()) <= room {
		room = 0
	}
	if input.Width() != room {
		input.SetWidth(room)
		at := input.Position()
		// The input picks the part to show only when the cursor leaves that.
		input.CursorStart()
		input.CursorEnd()
		input.SetCursor(at)
	}
	return input.View()
}
