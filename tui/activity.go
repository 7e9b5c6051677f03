package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence/schedule"
	"example.com/st/evidence/wording"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

func (m *Model) activityView() pane.Screen {
	return &pane.Tabs{Tabs: []pane.Tab{
		{Name: "Today", Screen: m.onData(m.today)},
		{Name: "Sessions", Screen: m.onData(m.recentSessions)},
		{Name: "Cron", Screen: m.onData(m.cron)},
		{Name: "Memory", Screen: m.onData(m.memory)},
	}}
}

func (m *Model) today(data *Data) (pane.Screen, error) {
	from := data.Health.Midnight(1)
	activity, err := m.backend.Activity.Of(data.Health, from)
	if err != nil {
		return nil, err
	}
	today := activity.Today(from)
	slices.Reverse(today.Traces)
	lines := view.Branches(today.Traces, false, nil)
	list := pane.ListOf(view.Executions(lines, today), "No skill has fired today. Use your agent, or wrap a script in `st exec --skill NAME -- COMMAND`.")
	list.ID, list.Terms = func(i int) string { return lines[i].Trace.ID }, traceTerms
	list.Head = func(p *style.Page, _ int) {
		if today.Totals.Executions > 0 {
			p.Cells("", style.Cell{Text: wording.Count(today.Totals.Executions, "fire") + " today", Look: &style.Bold}, style.Text(": "+view.ExecutionTotals(today.Totals)))
		}
	}
	list.Preview = func(p *style.Page, i int) { view.Tree(p, lines[i].Trace) }
	list.RowKeys = []pane.RowAction{pane.OnRow(keys.Session, func(i int) tea.Msg { return m.openSession(lines[i].Trace.Session) })}
	return list, nil
}

func (m *Model) cron(data *Data) (pane.Screen, error) {
	cron, err := m.backend.Activity.Cron(data.Health.Survey, time.Time{})
	if err != nil {
		return nil, err
	}
	job := func(p *style.Page, i int) { view.JobRuns(p, &schedule.Cron{Jobs: cron.Jobs[i : i+1]}, 0) }
	list := pane.ListOf(view.Jobs(cron.Jobs), "No scheduled job is on record. st reads "+strings.Join(cron.Schedulers, "'s and ")+"'s, and any other that runs as `st exec --cron NAME -- COMMAND`.")
	list.ID, list.Preview, list.Terms = func(i int) string { return cron.Jobs[i].Name }, job, cronTerms
	list.RowKeys = []pane.RowAction{pane.OnRow(keys.JobRuns, func(i int) tea.Msg {
		return pane.Push(cron.Jobs[i].Name, &pane.Doc{Text: func(p *style.Page) { job(p, i) }, Terms: cronTerms})
	})}
	return list, nil
}

func (m *Model) memory(data *Data) (pane.Screen, error) {
	memory, err := m.backend.Activity.Memory(data.Health.Survey, data.Health.Start())
	if err != nil {
		return nil, err
	}
	changes := memory.Changes
	list := pane.ListOf(view.MemoryChanges(m.paths(), changes),
		"No memory file (instructions, MEMORY.md, memory/*.md) has changed in this window. Press w for a longer one.")
	list.Copy, list.Terms = func(i int) string { return changes[i].Path }, memoryTerms
	list.RowKeys = []pane.RowAction{pane.OnRow(keys.Session, func(i int) tea.Msg {
		if changes[i].Session == "" {
			return pane.Note("No log explains this change.")
		}
		return m.openSession(changes[i].Session)
	})}
	return list, nil
}
