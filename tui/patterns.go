package tui

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence/patterns"
	"example.com/st/tui/keys"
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
	list := pane.ListOf(view.PatternTable(all), view.NoPatterns(report))
	list.ID = func(i int) string { return all[i].ID }
	list.Copy = func(i int) string { return "st patterns accept " + all[i].ID }
	list.Terms, list.PreviewWidth = patternTerms, proseWidth
	list.Note = func(p *style.Page, i int) { view.PatternCard(p, all[i], report.Now) }
	list.Preview = func(p *style.Page, i int) {
		view.PatternCard(p, all[i], report.Now)
		p.Gap()
		p.Table(view.Occurrences(p, view.First(all[i].Occurrences, 20)))
	}
	list.RowKeys = []pane.RowAction{
		pane.OnRow(keys.Accept, func(i int) tea.Msg {
			return confirm("accept", nil, func() (*Plan, error) { return m.backend.Edits.PlanAccept(data.Health.Survey, all[i]) })
		}),
		pane.OnRow(keys.Occurrences, func(i int) tea.Msg { return pane.Push(all[i].ID, m.occurrences(all[i])) }),
		pane.OnRow(keys.Reject, func(i int) tea.Msg {
			return apply(m.backend.Edits.PlanReject(all[i]), nil)
		}),
	}
	list.LateKeys = []pane.RowAction{
		pane.OnRow(keys.UndoPattern, func(i int) tea.Msg {
			return confirm("undo", nil, func() (*Plan, error) { return m.backend.Edits.PlanUndo(all[i]) })
		}),
		pane.OnRow(keys.Edit, func(i int) tea.Msg {
			if all[i].Skill == nil {
				return pane.Note("This pattern has no skill yet; enter drafts one.")
			}
			return m.edit(all[i].Skill.Path)
		}),
	}
	return list, nil
}

func (m *Model) occurrences(pattern *patterns.Pattern) pane.Screen {
	list := pane.ListOf(view.Occurrences(m.paths(), pattern.Occurrences), "It does not occur in the sessions that are looked at.")
	list.Terms = occurrenceTerms
	list.Head = func(p *style.Page, _ int) { p.Textf("%s", view.Steps(pattern)) }
	list.RowKeys = []pane.RowAction{pane.OnRow(keys.Session, func(i int) tea.Msg { return m.openSession(pattern.Occurrences[i].Session) })}
	return list
}
