package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/pane"
)

// scanState is how far the data is from answering the query.
type scanState struct {
	// scanning is set during a scan, and rescan if another is due after it.
	scanning, rescan bool
	// stored is the answer of the store alone, from its arrival until the next scan starts.
	stored  *Data
	scanErr error
	// refreshDue is set when the user has asked for fresh data, and refreshing while a scan gets it.
	refreshDue, refreshing bool
}

// scanned is the end of a scan, or of a look at the store alone.
type scanned struct {
	query Query
	fresh bool
	data  *Data
	err   error
}

func (m *Model) awaitChange() tea.Cmd {
	if m.backend.Watcher == nil {
		return nil
	}
	return func() tea.Msg { return FilesChanged{NeedsScan: m.backend.Watcher.Wait()} }
}

// paintTime is how long the first scan leaves the processors to the first paint.
const paintTime = 30 * time.Millisecond

func (m *Model) scan(fresh bool) tea.Cmd {
	m.rescan = m.scanning
	if m.rescan {
		return nil
	}
	m.refreshing, m.refreshDue = m.refreshDue, false
	m.scanning = true
	query, stored := m.query, m.stored
	m.stored = nil
	return func() tea.Msg {
		if stored != nil {
			if stored.hasLogs() {
				time.Sleep(paintTime)
			}
			m.watch(stored)
		}
		data, err := m.load(query, fresh)
		if err == nil && fresh {
			m.watch(data)
		}
		return scanned{query, fresh, data, err}
	}
}

func (m *Model) watch(data *Data) {
	if m.backend.Watcher != nil {
		m.backend.Watcher.Watch(data.Health.Survey)
	}
}

// load answers a query. Unless fresh is set it reads no log, and no skill's body.
func (m *Model) load(query Query, fresh bool) (*Data, error) {
	report, err := m.backend.Scanner.Scan(query.scope(fresh))
	if err != nil {
		return nil, err
	}
	data := &Data{Query: query, Health: report, provisional: !fresh}
	if old := m.data.Load(); old != nil && old.AllAgents != nil && (query.Agent != "" || query.Project != "") {
		data.AllAgents, data.AllProjects = old.AllAgents, old.AllProjects
		return data, nil
	}
	data.AllProjects = m.backend.Scanner.ExistingProjects(report.Survey)
	for _, agent := range report.Agents {
		data.AllAgents = append(data.AllAgents, agent.Agent)
	}
	return data, nil
}

func (m *Model) finishScan(done scanned) tea.Cmd {
	m.scanning, m.scanErr = false, done.err
	// An empty store would call every skill never-fired until the first scan ends.
	if done.err == nil && (done.fresh || done.data.hasLogs()) {
		if old := m.data.Swap(done.data); old != nil && old.Query != done.query {
			m.epoch.Asked++
		}
	}
	if !done.fresh {
		m.stored = done.data
	}
	// Costly screens are built once, so they wait for the data that the user asked for.
	if m.refreshing {
		m.epoch.Asked++
	}
	m.epoch.Changed++
	if m.rescan || !done.fresh {
		return m.scan(true)
	}
	return nil
}

func (m *Model) refresh() tea.Cmd {
	m.refreshDue = true
	return m.scan(true)
}

// onData makes a screen that is built from the data, once that has all the logs.
func (m *Model) onData(build func(*Data) (pane.Screen, error)) *pane.Lazy {
	return pane.Load(func() (screen pane.Screen, err error) {
		if data := m.data.Load(); data != nil && data.Query.allLogs {
			screen, err = build(data)
		}
		return screen, err
	})
}
