package tui

import (
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// help explains the columns and words of the view, and then its keys.
func (m *Model) help() tea.Msg {
	c := m.viewControls()
	var terms [][2]string
	for _, term := range c.Terms {
		terms = append(terms, [2]string{term.Word, term.Means})
	}
	bindings := map[keys.Kind][]key.Binding{}
	for _, action := range c.Reachable() {
		action.SetHelp(action.Help().Key, action.About)
		bindings[action.Kind] = append(bindings[action.Kind], action.Binding.Binding)
	}
	page := &pane.Doc{Keys: []pane.Action{pane.On(keys.CloseHelp, func() tea.Msg { return pane.Closed{} })}, Text: func(p *style.Page) {
		if len(terms) > 0 {
			p.Headingf("What this view shows")
			view.Facts(p, terms)
		}
		for _, kind := range []keys.Kind{keys.Local, keys.Global, keys.Moving} {
			if len(bindings[kind]) > 0 {
				p.Headingf("%s", kind)
				for line := range strings.SplitSeq(pane.Help().FullHelpView([][]key.Binding{bindings[kind]}), "\n") {
					p.Raw(strings.TrimRight(line, " "))
				}
			}
		}
		p.Headingf("The mouse")
		p.Textf("Click a view or a pane to go there, a title to sort, a row to select it and again to open it, and left of a row to mark it.")
	}}
	const readable = 110
	return pane.Popup{Title: "Help", Screen: page, Width: readable, Height: m.height}
}
