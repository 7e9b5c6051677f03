package pane

import (
	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/keys"
	"example.com/st/tui/style"
)

// preview is the page about a list's selected item.
type preview struct {
	// doc is that of the item of, where the list has a Preview, and loader makes it where it has a LoadPreview.
	doc    *Doc
	of     int
	loader *Lazy
	// shown is whichever was last drawn, if there was room.
	shown Screen
}

func (l *List) hasPreview() bool { return l.Preview != nil || l.LoadPreview != nil }

func (l *List) drawPreview(page style.Page, width, height int) []string {
	switch selected, v := l.Selected(), &l.preview; {
	case selected < 0:
		return nil
	case l.Preview != nil:
		if v.doc == nil || v.of != selected {
			v.doc, v.of = &Doc{Text: func(p *style.Page) { l.Preview(p, selected) }}, selected
		}
		v.shown = v.doc
	case v.loader == nil:
		return nil
	default:
		v.shown = v.loader
	}
	page.Width = width
	return l.preview.shown.Draw(page, height)
}

// loadPreview loads for one item at a time, so that the items which the cursor only passes are not read.
func (l *List) loadPreview(epoch Epoch) tea.Cmd {
	selected, v := l.Selected(), &l.preview
	if l.LoadPreview == nil || selected < 0 {
		return nil
	}
	if v.loader == nil {
		v.loader = Load(nil)
	}
	if v.of != selected+1 && !v.loader.loading {
		v.of, v.loader.built = selected+1, nil
	}
	v.loader.Build = func() (Screen, error) {
		text, err := l.LoadPreview(selected)
		return &Doc{Text: text, subject: l.ID(selected)}, err
	}
	return v.loader.Sync(epoch)
}

func (v *preview) moves() []Action {
	if v.shown == nil {
		return nil
	}
	wheel := func(binding keys.Binding, button tea.MouseButton) Action {
		return On(binding, func() tea.Msg { return v.shown.Mouse(tea.Mouse{Button: button}) })
	}
	return []Action{wheel(keys.PreviewUp, tea.MouseWheelUp), wheel(keys.PreviewDown, tea.MouseWheelDown)}
}
