package tui

import (
	"path/filepath"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/health"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// latestFires is how many fires of a skill are read whole, to draw them as trees.
const latestFires = 30

// fires lists a skill's fires, self-reported ones included, under the totals of the window.
func (m *Model) fires(data *Data, folder health.Folder) (pane.Screen, error) {
	report := data.Health
	all, err := m.backend.Activity.Of(report, report.Start())
	if err != nil {
		return nil, err
	}
	detail, err := all.Detail(handle(folder), report.Start())
	if err != nil {
		return nil, err
	}
	trees := view.First(detail.Traces, latestFires)
	if err := m.backend.Activity.Complete(all, trees); err != nil {
		return nil, err
	}
	entries := withReported(report.History(folder, time.Time{}).Activations, detail.Traces)
	list := pane.ListOf(view.HistoryEntries(entries, false, report.Agents), "No fire is on record. The Why pane says what may be the reason.")
	list.Terms = fireTerms
	list.Copy = func(i int) string { return entries[i].Session }
	list.Head = func(p *style.Page, _ int) { view.SkillTotals(p, detail, report.Days) }
	list.Group = func(i int) string {
		if report.Contains(entries[i].Time) {
			return "In the " + view.LastDays(report.Days)
		}
		return "Earlier"
	}
	list.Preview = func(p *style.Page, i int) {
		entry := &entries[i]
		if at := slices.IndexFunc(trees, func(t *activity.Trace) bool { return t.Session == entry.Session && t.Started.Equal(entry.Time) }); at >= 0 {
			view.Tree(p, trees[at])
			return
		}
		view.Facts(p, [][2]string{{"when", style.Stamp(entry.Time)}, {"project", filepath.Base(entry.Project)}, {"tools", view.ToolCounts(entry.Tools)}})
	}
	list.Note = list.Preview
	list.RowKeys = []pane.RowAction{pane.OnRow(keys.Session, func(i int) tea.Msg { return m.openSession(entries[i].Session) })}
	return list, nil
}

// withReported adds the fires that no log shows to a history, which stays newest first.
func withReported(entries []health.HistoryEntry, traces []*activity.Trace) []health.HistoryEntry {
	for _, t := range traces {
		if !t.Logged {
			entries = append(entries, health.HistoryEntry{
				Time: t.Started, Skill: t.Skill, By: evidence.Actor("self-report"), Outcome: t.Status, Project: t.Project, Session: t.Session, Tokens: t.Tokens, Tools: t.Tools,
			})
		}
	}
	slices.SortStableFunc(entries, func(a, b health.HistoryEntry) int { return b.Time.Compare(a.Time) })
	return entries
}
