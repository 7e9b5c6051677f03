package tui

import (
	"context"
	"sync/atomic"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
)

// Options say how the TUI starts.
type Options struct {
	Query Query
	// Run is the id of a run to open.
	Run string
	// Home is shown as ~, and Label beside the program's name.
	Home, Label string
	// Pointer is a sentence for the head of the health view.
	Pointer string
}

// Model is the root of the program: its sections, and the data that they share.
type Model struct {
	backend Backend
	options Options
	// data is the latest answer to the query. Screens are built from it on other goroutines.
	data  atomic.Pointer[Data]
	query Query
	epoch pane.Epoch
	scanState
	// live has the runs in progress.
	live []*evidence.Run
	// liveTimer is set while the next look for them is awaited.
	liveTimer bool
	// undos take back the changes made so far, oldest first.
	undos []*Plan

	sections []*section
	at       int
	// held waits for the popup to close, since its choices act on the screen that it was opened from.
	held    []pane.Applied
	popup   *pane.Popup
	note    pane.Noted
	spinner spinner.Model
	// spinning is set while a tick of the spinner is awaited, and slow once the work has outlasted one.
	spinning, slow bool
	width, height  int
}

// section is a top-level view with the screens opened from it.
type section struct {
	stack []pane.Pushed
}

func (s *section) top() pane.Screen { return s.stack[len(s.stack)-1].Screen }

// The places of some of the sections.
const healthSection, runsSection, patternsSection = 0, 1, 4

// New makes the program's model. A new view is one line here and a function that builds a pane.
func New(backend Backend, options Options) *Model {
	m := &Model{backend: backend, options: options, query: options.Query, spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot))}
	for _, root := range []pane.Pushed{
		{Title: "Health", Screen: m.healthView()},
		{Title: "Runs", Screen: m.runsView()},
		{Title: "Advice", Screen: m.adviceView()},
		{Title: "Activity", Screen: m.activityView()},
		{Title: "Patterns", Screen: m.patternsView()},
		{Title: "Team", Screen: m.onData(m.team)},
	} {
		m.sections = append(m.sections, &section{stack: []pane.Pushed{root}})
	}
	if options.Run != "" {
		m.at = runsSection
		m.push(m.openRun(options.Run, ""))
	}
	return m
}

// Run shows the TUI until the user quits or the context ends.
func Run(ctx context.Context, backend Backend, options Options) error {
	_, err := tea.NewProgram(New(backend, options), tea.WithFPS(120), tea.WithContext(ctx)).Run()
	return err
}

// Init paints from the store first, and then catches up with the logs.
func (m *Model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, m.scan(false), m.awaitChange(), m.findLive(), m.top().Sync(m.epoch))
}

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.handle(msg)
	for m.popup == nil && len(m.held) > 0 {
		m.held[0]()
		m.held = m.held[1:]
	}
	// Only the health table and the runs can do without the older logs.
	if !m.query.allLogs && m.at != runsSection && (m.at != healthSection || len(m.section().stack) > 1) {
		m.query.allLogs = true
		cmd = tea.Batch(cmd, m.scan(true))
	}
	return m, tea.Batch(cmd, m.top().Sync(m.epoch), m.spin())
}

func (m *Model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.Cmd:
		return msg
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		style.SetBackground(msg.IsDark())
	case tea.ColorProfileMsg:
		style.SetProfile(msg.Profile)
	case tea.KeyPressMsg:
		m.note = pane.Noted{}
		return m.handle(m.controls().Press(msg))
	case tea.PasteMsg:
		m.controls().Paste(msg.Content)
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			m.note = pane.Noted{}
			return m.handle(m.mouse(msg.Mouse()))
		}
	case tea.MouseWheelMsg:
		if msg.Button == tea.MouseWheelUp || msg.Button == tea.MouseWheelDown {
			return m.handle(m.mouse(msg.Mouse()))
		}
	case spinner.TickMsg:
		m.spinner, _ = m.spinner.Update(msg) // spin asks for the next tick
		m.spinning, m.slow = false, true
	case scanned:
		return m.finishScan(msg)
	case FilesChanged:
		if msg.NeedsScan {
			return tea.Batch(m.scan(true), m.awaitChange())
		}
		m.epoch.Changed++
		return tea.Batch(m.findLive(), m.awaitChange())
	case liveFound:
		return m.takeLive(msg)
	case liveDue:
		m.liveTimer = false
		return m.findLive()
	case changed:
		return m.finishChange(msg)
	case pane.Applied:
		m.held = append(m.held, msg)
	case pane.Pushed:
		m.push(msg)
	case pane.Popup:
		m.popup = &msg
	case pane.Closed:
		m.popup = nil
		return m.handle(msg.Then)
	case pane.Noted:
		m.note = msg
	}
	return nil
}

func (m *Model) section() *section { return m.sections[m.at] }

func (m *Model) top() pane.Screen { return m.section().top() }

func (m *Model) push(screen pane.Pushed) {
	if screen.Replace {
		m.pop()
	}
	m.section().stack = append(m.section().stack, screen)
}

func (m *Model) pop() {
	if s := m.section(); len(s.stack) > 1 {
		s.stack = s.stack[:len(s.stack)-1]
	}
}
