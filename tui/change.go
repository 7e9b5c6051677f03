package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
)

// changed says that something was written, or that this failed. All data is then read again.
type changed struct {
	// plan is nil for a change that st cannot take back.
	plan *Plan
	pane.Noted
	// preview is the screen that asked, if one did.
	preview pane.Screen
}

// apply carries a plan out. Its preview, which may be nil, then closes.
func apply(plan *Plan, preview pane.Screen) tea.Msg {
	return pane.Later(func() tea.Msg { return changed{plan, pane.Outcome(plan.Done, plan.Apply()), preview} })
}

func (m *Model) finishChange(change changed) tea.Cmd {
	m.note = change.Noted
	if change.plan != nil && change.plan.Undo != nil && !change.Bad {
		m.undos = append(m.undos, change.plan)
		m.note.Text += " " + keys.Undo.Keys()[0] + " undoes it."
	}
	// The user may have gone elsewhere in the meantime.
	for _, s := range m.sections {
		if at := slices.IndexFunc(s.stack, func(p pane.Pushed) bool { return p.Screen == change.preview }); at > 0 {
			s.stack = s.stack[:at]
		}
	}
	m.backend.Scanner.DropInventories()
	return m.refresh()
}

// confirm previews a plan, and applies it on Enter. Just before that it calls accepted, if given.
func confirm(title string, accepted func(), makePlan func() (*Plan, error)) tea.Msg {
	screen := &pane.Lazy{Waiting: "Working out the change…", Costly: true}
	applied := false
	screen.Build = func() (pane.Screen, error) {
		plan, err := makePlan()
		if err != nil {
			return nil, err
		}
		return &pane.Doc{
			Text: func(p *style.Page) {
				p.Cells("", style.Text("Nothing is changed until you press "), style.Cell{Text: keys.Confirm.Keys()[0], Look: &style.Accent}, style.Text("."))
				p.Gap()
				plan.Preview(p)
			},
			Terms: changeTerms,
			Keys: []pane.Action{pane.On(keys.Confirm, func() tea.Msg {
				if applied {
					return nil
				}
				if applied = true; accepted != nil {
					accepted()
				}
				return apply(plan, screen)
			})},
		}, nil
	}
	return pane.Push(title, screen)
}

// undo takes back the last change made here. With none, it offers to take back the prescriptions applied earlier.
func (m *Model) undo() tea.Msg {
	report := func() *health.Health { return m.data.Load().Health }
	if len(m.undos) == 0 {
		return confirm("undo", nil, func() (*Plan, error) { return m.backend.Edits.PlanUndoPrescriptions(report()) })
	}
	last := m.undos[len(m.undos)-1]
	forget := func() { m.undos = slices.DeleteFunc(m.undos, func(p *Plan) bool { return p == last }) }
	return pane.Later(func() tea.Msg {
		plan, err := last.Undo(report())
		return pane.Applied(func() {
			if err != nil {
				// One that can no longer be taken back must not stand in the way of those before it.
				forget()
				m.note = pane.Outcome("", err)
				return
			}
			m.handle(confirm("undo", forget, func() (*Plan, error) { return plan, nil }))
		})
	})
}

// notYet answers a key that must not act on provisional data.
var notYet = pane.Note("st is still reading the logs and skills; try again in a moment.")

// switchSkills switches skills off or on, after a preview. Where all are unused, switching off is pruning.
func (m *Model) switchSkills(data *Data, skills []*health.SkillHealth, way switching.Way, accepted func()) tea.Msg {
	if data.provisional {
		return notYet
	} else if len(skills) == 0 {
		return pane.Note("This is about no skill that can be switched.")
	}
	title := "switch " + string(way)
	if way == switching.Off && !slices.ContainsFunc(skills, func(v *health.SkillHealth) bool { return !v.Status.Idle() }) {
		way = switching.Prune
	}
	return confirm(title, accepted, func() (*Plan, error) { return m.backend.Edits.PlanSwitch(data.Health, skills, way) })
}

// pruneAction prunes what `st off --dormant` ticks.
func (m *Model) pruneAction(data *Data) pane.Action {
	return pane.On(keys.Prune, func() tea.Msg {
		if data.provisional {
			return notYet
		}
		return confirm("prune", nil, func() (*Plan, error) { return m.backend.Edits.PlanSwitch(data.Health, nil, switching.Prune) })
	})
}

// edit opens a file in the user's editor, and reads everything again afterwards.
func (m *Model) edit(path string) tea.Msg {
	if path == "" {
		return pane.Note("This skill has no file.")
	}
	return pane.Later(tea.ExecProcess(m.backend.Editor(path), func(err error) tea.Msg { return changed{Noted: pane.Outcome("", err)} }))
}
