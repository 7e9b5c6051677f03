package tui

import (
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/pane"
)

// Options say how the TUI starts.
type Options struct {
	Query Query
	// Run is the id of a run to open.
	Run string
	// Home is shown as ~, and Label beside the program's name.
	Home, Label string
	// Agents are the names of all that st knows, for hints.
	Agents []string
}

// Model is the root of the program: its sections, and the data that they share.
type Model struct {
	backend Backend
	options Options
	// data is the latest answer to the query. Screens are built from it on other goroutines.
	data  atomic.Pointer[Data]
	query Query
	epoch pane.Epoch
	// scanning is when the scan in progress began, and rescan is set if another is due after it.
	scanning time.Time
	rescan   bool
	// stored is the answer of the store alone, from its arrival until the next scan starts.
	stored  *Data
	scanErr error
	// refreshDue is set when the user has asked for fresh data, and refreshing while a scan gets it.
	refreshDue, refreshing bool

	sections      []*section
	at            int
	note          pane.Noted
	width, height int
}

// section is a top-level view with the screens opened from it.
type section struct {
	stack []pane.Pushed
}

func (s *section) top() pane.Screen { return s.stack[len(s.stack)-1].Screen }

// The places of two of the sections.
const healthSection, runsSection = 0, 1

// New makes the program's model. A new view is one line here and a function that builds a pane.
func New(backend Backend, options Options) *Model {
	m := &Model{backend: backend, options: options, query: options.Query}
	for _, root := range []pane.Pushed{
		{Title: "Health", Screen: m.healthView()},
		{Title: "Runs", Screen: m.runsView()},
		{Title: "Advice", Screen: m.adviceView()},
		{Title: "Activity", Screen: m.activityView()},
		{Title: "Patterns", Screen: m.patternsView()},
	} {
		m.sections = append(m.sections, &section{stack: []pane.Pushed{root}})
	}
	if options.Run != "" {
		m.at = runsSection
		m.push(pane.Pushed{Title: runTitle(options.Run), Screen: m.runView(options.Run)})
	}
	return m
}

// Run shows the TUI until the user quits.
func Run(backend Backend, options Options) error {
	_, err := tea.NewProgram(New(backend, options), tea.WithFPS(120)).Run()
	return err
}

type (
	// scanned is the end of a scan, or of a look at the store alone.
	scanned struct {
		query Query
		fresh bool
		data  *Data
		err   error
	}
	progressDue struct{}
)

// Init paints from the store first, and then catches up with the logs.
func (m *Model) Init() tea.Cmd {
	return tea.Batch(m.scan(false), m.awaitChange(), m.section().top().Sync(m.epoch))
}

func (m *Model) awaitChange() tea.Cmd {
	if m.backend.Watcher == nil {
		return nil
	}
	return func() tea.Msg { return FilesChanged{NeedsScan: m.backend.Watcher.Wait()} }
}

// progressEvery is how often a long scan's progress is drawn.
const progressEvery = 250 * time.Millisecond

// paintTime is how long the first scan leaves the processors to the first paint.
const paintTime = 30 * time.Millisecond

func (m *Model) scan(fresh bool) tea.Cmd {
	m.rescan = !m.scanning.IsZero()
	if m.rescan {
		return nil
	}
	m.refreshing, m.refreshDue = m.refreshDue, false
	m.scanning = time.Now()
	query, stored := m.query, m.stored
	m.stored = nil
	return tea.Batch(m.tickProgress(), func() tea.Msg {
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
	})
}

func (m *Model) watch(data *Data) {
	if m.backend.Watcher != nil {
		m.backend.Watcher.Watch(data.Health.Survey)
	}
}

// load answers a query. Unless fresh is set it reads no log.
func (m *Model) load(query Query, fresh bool) (*Data, error) {
	report, err := m.backend.Scanner.Scan(query.scope(fresh))
	if err != nil {
		return nil, err
	}
	data := &Data{Query: query, Health: report}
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

func (m *Model) tickProgress() tea.Cmd {
	if m.scanning.IsZero() || m.backend.Watcher == nil {
		return nil
	}
	return tea.Tick(progressEvery, func(time.Time) tea.Msg { return progressDue{} })
}

func (m *Model) finishScan(done scanned) tea.Cmd {
	m.scanning, m.scanErr = time.Time{}, done.err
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

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.handle(msg)
	// Only the health table and the runs can do without the older logs.
	if !m.query.allLogs && m.at != runsSection && (m.at != healthSection || len(m.section().stack) > 1) {
		m.query.allLogs = true
		cmd = tea.Batch(cmd, m.scan(true))
	}
	return m, tea.Batch(cmd, m.section().top().Sync(m.epoch))
}

func (m *Model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		m.note = pane.Noted{}
		return m.key(msg)
	case tea.PasteMsg:
		m.paste(msg.Content)
	case tea.MouseWheelMsg:
		m.wheel(msg.Button)
	case scanned:
		return m.finishScan(msg)
	case FilesChanged:
		if !msg.NeedsScan {
			m.epoch.Changed++
			return m.awaitChange()
		}
		return tea.Batch(m.scan(true), m.awaitChange())
	case progressDue:
		return m.tickProgress()
	case pane.Applied:
		msg()
	case pane.Pushed:
		m.push(msg)
	case pane.Noted:
		m.note = msg
	case pane.Changed:
		m.note = msg.Noted
		if msg.Close {
			m.pop()
		}
		m.backend.Scanner.DropInventories()
		return m.refresh()
	}
	return nil
}

func (m *Model) refresh() tea.Cmd {
	m.refreshDue = true
	return m.scan(true)
}

func (m *Model) section() *section { return m.sections[m.at] }

func (m *Model) push(screen pane.Pushed) { m.section().stack = append(m.section().stack, screen) }

func (m *Model) pop() {
	if s := m.section(); len(s.stack) > 1 {
		s.stack = s.stack[:len(s.stack)-1]
	}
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
