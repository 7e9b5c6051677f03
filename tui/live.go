package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
	"example.com/st/tui/keys"
	"example.com/st/tui/style"
)

type (
	// liveFound has the runs in progress, newest first.
	liveFound []*evidence.Run
	liveDue   struct{}
)

// liveEvery is how often a run in progress is looked for again, since no file changes when its st is killed.
const liveEvery = 2 * time.Second

func (m *Model) findLive() tea.Cmd {
	return func() tea.Msg { return liveFound(m.backend.Runs.InProgress()) }
}

func (m *Model) takeLive(live liveFound) tea.Cmd {
	if !slices.EqualFunc(m.live, live, func(a, b *evidence.Run) bool { return a.ID == b.ID }) {
		m.epoch.Changed++
	}
	if m.live = live; len(live) == 0 || m.liveTimer || m.backend.Watcher == nil {
		return nil
	}
	m.liveTimer = true
	return tea.Tick(liveEvery, func(time.Time) tea.Msg { return liveDue{} })
}

// followLive opens the timeline of the run in progress.
func (m *Model) followLive() tea.Msg {
	follow := func(run *evidence.Run) tea.Msg {
		m.at = runsSection
		m.goTo(runsSection)
		return m.openRun(run.ID, timelineTab)
	}
	if len(m.live) == 1 {
		return follow(m.live[0])
	}
	return pickValue("Runs in progress", nil, m.live, func(run *evidence.Run) (string, string) {
		return run.ID + " " + run.Agent, m.paths().Path(run.Dir)
	}, follow)
}

// liveText says in every view that a run is in progress.
func (m *Model) liveText() string {
	if len(m.live) == 0 {
		return ""
	}
	what := m.live[0].Agent + " is running"
	if len(m.live) > 1 {
		what = wording.Count(len(m.live), "run") + " in progress"
	}
	return style.Cell{Text: " ● " + what + " ", Look: &style.Good}.String() + style.Faint.Render("("+keys.Live.Keys()[0]+" follows) ")
}
