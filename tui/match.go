package tui

import (
	"slices"

	"charm.land/bubbles/v2/textinput"

	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// matchScreen ranks the skills for a prompt that the user types.
type matchScreen struct {
	pane.Screen
	input textinput.Model
	rank  func(prompt string) pane.Screen
}

func (m *Model) match(data *Data) (pane.Screen, error) {
	s := &matchScreen{input: pane.NewInput(" Prompt: "), rank: func(prompt string) pane.Screen {
		if prompt == "" {
			return &pane.Doc{Text: func(p *style.Page) {
				p.Textf("Press enter and type what you would ask your agent, to see which skills match it. No model is called.")
			}}
		}
		ranked := pane.Load(func() (pane.Screen, error) {
			ranking := m.backend.Skills.Match(data.Health, prompt)
			return &pane.Doc{Text: func(p *style.Page) { view.Ranking(p, data.Health, ranking, prompt, 0) }}, nil
		})
		ranked.Costly = true
		return ranked
	}}
	s.Screen = s.rank("")
	return s, nil
}

func (s *matchScreen) Draw(page style.Page, height int) []string {
	return slices.Concat([]string{pane.DrawInput(&s.input, page.Width-1), ""}, s.Screen.Draw(page, max(1, height-2)))
}

func (s *matchScreen) Controls() pane.Controls {
	if !s.input.Focused() {
		return pane.Controls{Terms: matchTerms}.With(pane.Change(keys.Prompt, func() { s.input.Focus() })).With(s.Screen.Controls().Actions...)
	}
	done := func() {
		s.input.Blur()
		s.Screen = s.rank(s.input.Value())
	}
	return pane.Controls{Input: &s.input, Actions: []pane.Action{pane.Change(keys.Done, done), pane.Change(keys.Clear, func() { s.input.Reset(); done() })}}
}

func (s *matchScreen) Adopt(screen pane.Screen) {
	if old, ok := screen.(*matchScreen); ok {
		s.input, s.Screen = old.input, old.Screen
	}
}
