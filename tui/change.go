package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
)

// switchActions switch a list's marked skills off or on, after a preview. Where all are unused, that is pruning.
func (m *Model) switchActions(data *Data, list *pane.List, marked func() []*health.SkillHealth) []pane.Action {
	turn := func(title string, way switching.Way) func(int) tea.Cmd {
		return func(int) tea.Cmd {
			skills := marked()
			if len(skills) == 0 {
				return pane.Note("This is about no skill that can be switched.")
			}
			way := way
			if way == switching.Off && !slices.ContainsFunc(skills, func(v *health.SkillHealth) bool { return !v.Status.Idle() }) {
				way = switching.Prune
			}
			return confirm(title, list.Unmark, func() (*Plan, error) { return m.backend.Edits.PlanSwitch(data.Health, skills, way) })
		}
	}
	return []pane.Action{pane.On("o", "off", turn("switch off", switching.Off)), pane.On("O", "on again", turn("switch on", switching.On))}
}

// confirm previews a plan, and applies it on Enter. Just before that it calls accepted, if given.
func confirm(title string, accepted func(), makePlan func() (*Plan, error)) tea.Cmd {
	screen := pane.Load(func() (pane.Screen, error) {
		plan, err := makePlan()
		if err != nil {
			return nil, err
		}
		applied := false
		return &pane.Doc{
			Text: func(p *style.Page) {
				p.Cells("", style.Text("Nothing is changed until you press "), style.Cell{Text: "enter", Look: &style.Accent}, style.Text("."))
				p.Gap()
				plan.Preview(p)
			},
			Actions: []pane.Action{pane.On("enter", title, func(int) tea.Cmd {
				if applied {
					return nil
				}
				applied = true
				if accepted != nil {
					accepted()
				}
				return func() tea.Msg { return pane.Changed{Noted: pane.Outcome(plan.Done, plan.Apply()), Close: true} }
			})},
		}, nil
	})
	screen.Costly = true
	return pane.Push(title, screen)
}

// edit opens a file in the user's editor, and reads everything again afterwards.
func (m *Model) edit(path string) tea.Cmd {
	if path == "" {
		return pane.Note("This skill has no file.")
	}
	return tea.ExecProcess(m.backend.Editor(path), func(err error) tea.Msg { return pane.Changed{Noted: pane.Outcome("", err)} })
}
