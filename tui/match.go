package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// matchScreen ranks the skills for a prompt that the user types.
type matchScreen struct {
	pane.Screen
	input pane.Input
	rank  func(prompt string) pane.Screen
}

func (m *Model) match(data *Data) (pane.Screen, error) {
	s := &matchScreen{rank: func(prompt string) pane.Screen {
		if prompt == "" {
			return &pane.Doc{Text: func(p *style.Page) {
				p.Textf("Press enter and type what you would ask your agent, to see which skills fit it. No model is called.")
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
	return slices.Concat([]string{" Prompt: " + s.input.Line(page.Width-10), ""}, s.Screen.Draw(page, max(1, height-2)))
}

func (s *matchScreen) Key(key tea.KeyPressMsg) (tea.Cmd, bool) {
	switch {
	case s.input.Key(key):
		if !s.input.Typing {
			s.Screen = s.rank(s.input.Text)
		}
	case key.String() == "enter", key.String() == "/":
		s.input.Typing = true
	default:
		return s.Screen.Key(key)
	}
	return nil, true
}

func (s *matchScreen) Hints() []pane.Hint {
	if s.input.Typing {
		return s.input.Hints()
	}
	return append([]pane.Hint{{Key: "enter", Help: "type a prompt"}}, s.Screen.Hints()...)
}

func (s *matchScreen) Adopt(screen pane.Screen) {
	if old, ok := screen.(*matchScreen); ok {
		s.input, s.Screen = old.input, old.Screen
	}
}
