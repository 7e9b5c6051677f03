package pane

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/keys"
	"example.com/st/tui/style"
)

// prompt asks for a line of text.
type prompt struct {
	Doc
	input textinput.Model
	save  func(text string) tea.Msg
}

// Ask opens a prompt with a text to start from.
func Ask(title, text string, save func(text string) tea.Msg) Popup {
	p := &prompt{input: NewInput(" "), save: save}
	p.input.SetValue(style.Line(text))
	p.input.Focus()
	return Popup{Title: title, Screen: p, Width: 72, Height: 1}
}

// Draw implements Screen.
func (p *prompt) Draw(page style.Page, _ int) []string {
	return []string{DrawInput(&p.input, page.Width-1)}
}

// Controls implements Screen.
func (p *prompt) Controls() Controls {
	return Controls{Input: &p.input, Actions: []Action{
		On(keys.Save, func() tea.Msg { return Closed{p.save(p.input.Value())} }), On(keys.Cancel, func() tea.Msg { return Closed{} }),
	}}
}
