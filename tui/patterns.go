package tui

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence/patterns"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

func (m *Model) patternsView() pane.Screen {
	screen := m.onData(m.patterns)
	screen.Costly, screen.Waiting = true, "Looking for workflows that recur…"
	return screen
}

func (m *Model) patterns(data *Data) (pane.Screen, error) {
	report, err := m.backend.Patterns.Of(data.Health, 0) // the window of health is no look-back
	if err != nil {
		return nil, err
	}
	// A row stays in its place when it is accepted or rejected, so that the cursor does too.
	all := report.All()
	place := func(p *patterns.Pattern) float64 {
		if p.Status == patterns.Covered {
			return 2 - p.Confidence
		}
		return -p.Confidence
	}
	slices.SortFunc(all, func(a, b *patterns.Pattern) int {
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.ID, b.ID))
	})
	list := listOf(view.PatternTable(all), view.NoPatterns(report))
	list.ID = func(i int) string { return all[i].ID }
	list.Copy = func(i int) string { return "st patterns accept " + all[i].ID }
	list.Note = func(p *style.Page, i int) { view.PatternCard(p, all[i], report.Now) }
	list.Preview = func(p *style.Page, i int) {
		view.PatternCard(p, all[i], report.Now)
		p.Gap()
		p.Table(view.Occurrences(p, view.First(all[i].Occurrences, 20)))
	}
	list.Actions = []pane.Action{
		pane.On("enter", "preview and accept", func(i int) tea.Cmd {
			return confirm("accept", nil, func() (*Plan, error) { return m.backend.Edits.PlanAccept(data.Health.Survey, all[i]) })
		}),
		pane.On("i", "occurrences", func(i int) tea.Cmd { return pane.Push(all[i].ID, m.occurrences(all[i])) }),
		pane.On("x", "reject", func(i int) tea.Cmd {
			return func() tea.Msg {
				return pane.Changed{Noted: pane.Outcome("Rejected; u takes that back.", m.backend.Patterns.Reject(all[i]))}
			}
		}),
	}
	list.Late = []pane.Action{
		pane.On("u", "undo", func(i int) tea.Cmd {
			return confirm("undo", nil, func() (*Plan, error) { return m.backend.Edits.PlanUndo(all[i]) })
		}),
		pane.On("e", "edit skill", func(i int) tea.Cmd {
			if all[i].Skill == nil {
				return pane.Note("This pattern has no skill yet; enter drafts one.")
			}
			return m.edit(all[i].Skill.Path)
		}),
	}
	return list, nil
}

func (m *Model) occurrences(pattern *patterns.Pattern) pane.Screen {
	list := listOf(view.Occurrences(&style.Page{Home: m.options.Home}, pattern.Occurrences), "It does not occur in the sessions that are looked at.")
	list.Head = func(p *style.Page, _ int) { p.Textf("%s", view.Steps(pattern)) }
	list.Actions = []pane.Action{pane.On("enter", "session", func(i int) tea.Cmd { return m.openSession(pattern.Occurrences[i].Session) })}
	return list
}
