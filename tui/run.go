package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

func (m *Model) openRun(id string) tea.Cmd { return pane.Push(runTitle(id), m.runView(id)) }

// runTitle is the whole of a run's id, and the start of a session's.
func runTitle(id string) string { return id[:min(len(id), 13)] }

func (m *Model) runView(id string) pane.Screen {
	return pane.Load(func() (pane.Screen, error) {
		recording, err := m.backend.Runs.Recording(id)
		if err != nil {
			return nil, err
		}
		r := &runScreen{m: m, recording: recording, page: &style.Page{Home: m.options.Home}}
		r.timeline = r.timelineList()
		r.Tabs = &pane.Tabs{
			Head: func(p *style.Page) { view.RunResult(p, &recording.Run) },
			Tabs: []pane.Tab{
				{Name: "Matrix", Screen: r.matrixList()},
				{Name: "Timeline", Screen: r.timeline},
				{Name: "Reflection", Screen: &pane.Doc{Text: r.reflection}},
				{Name: "Context", Screen: &pane.Doc{Text: func(p *style.Page) { view.RunContext(p, recording) }}},
				{Name: "Snapshot", Screen: r.snapshotList()},
			},
		}
		return r, nil
	})
}

// runScreen is one run.
type runScreen struct {
	*pane.Tabs
	m         *Model
	recording *runs.Recording
	timeline  *pane.List
	// page shortens paths.
	page *style.Page
}

// Adopt keeps the pane and each one's place.
func (r *runScreen) Adopt(screen pane.Screen) {
	if old, ok := screen.(*runScreen); ok {
		r.Tabs.Adopt(old.Tabs)
	}
}

func (r *runScreen) matrixList() *pane.List {
	rows, folded := view.FoldMatrix(r.recording.Matrix, false)
	empty := "No use of a skill was seen."
	switch r.recording.Result {
	case evidence.VerdictNoSkill:
		empty = "No skill was used. `st why SKILL` says what may have kept one from firing."
	case evidence.VerdictRunning:
		empty = "No skill has been used so far."
	default:
	}
	list := listOf(view.MatrixTable(rows), empty)
	list.ID = func(i int) string { return rows[i].Skill + "/" + rows[i].Name }
	list.Copy = func(i int) string { return cmp.Or(rows[i].File, rows[i].Skill) }
	list.Head = func(p *style.Page, _ int) {
		view.RunNotices(p, r.recording)
		if folded != "" {
			p.Styledf(style.Faint, "%s", folded)
		}
	}
	list.Note = func(p *style.Page, i int) {
		row := rows[i]
		p.Cells("", style.Verdict(row.Verdict), style.Text(": "+cmp.Or(row.Advice, "Every source that is not n/a agrees that it was used.")))
	}
	list.Actions = []pane.Action{pane.On("enter", "its events", func(i int) tea.Cmd {
		subject := rows[i].Skill
		if rows[i].Kind == runs.KindReference {
			subject += " " + rows[i].Name
		}
		r.timeline.Find(subject)
		r.At++
		return nil
	})}
	return list
}

func (r *runScreen) timelineList() *pane.List {
	run, events := &r.recording.Run, r.recording.Timeline
	lanes := view.NewLanes(run, events)
	row := func(i int) []style.Cell { return view.EventCells(r.page, run, &events[i]) }
	return &pane.List{
		Columns: view.TimelineColumns(), Len: len(events), Row: row, Follow: run.Result == evidence.VerdictRunning,
		Text: func(i int) string {
			cells := row(i)
			return strings.Join([]string{cells[2].Text, cells[1].Text, cells[3].Text, cells[4].Text, events[i].Skill}, " ")
		},
		Compare: func(column int) func(i, j int) int { return view.CompareEvents(column, events) },
		Head:    lanes.Draw,
		Preview: func(p *style.Page, i int) { view.EventDetail(p, run, &events[i]) },
		Empty:   "Nothing has happened yet.",
		Actions: []pane.Action{pane.On("enter", "details", func(i int) tea.Cmd {
			return pane.Push("event", &pane.Doc{Text: func(p *style.Page) { view.EventDetail(p, run, &events[i]) }})
		})},
	}
}

func (r *runScreen) reflection(p *style.Page) {
	switch {
	case len(r.recording.Reflections) > 0:
		p.Styledf(style.Faint, "This is the model's own word.")
		view.Reflections(p, r.recording.Reflections)
	case r.recording.Mode.Instructs():
		p.Textf("The model has not reflected. `st run --reflect` asks it once more after it exits.")
	default:
		p.Textf("This mode asks for no reflection. `st run --mode full` and `--mode passive_reflection` do.")
	}
}

func (r *runScreen) snapshotList() *pane.List {
	snapshot := cmp.Or(r.recording.Snapshot, &runs.Snapshot{})
	files := slices.Clone(snapshot.Files)
	settled := func(f runs.InstructionFile) int {
		return slices.Index([]runs.GitState{runs.Modified, runs.Untracked, runs.Committed, runs.Unversioned}, f.State)
	}
	slices.SortStableFunc(files, func(a, b runs.InstructionFile) int { return settled(a) - settled(b) })
	return &pane.List{
		Columns: []style.Column{{Title: "STATE"}, {Title: "INSTRUCTION FILE", Min: 20, Tail: true}},
		Len:     len(files),
		Row: func(i int) []style.Cell {
			state := style.Dim(string(files[i].State))
			if settled(files[i]) < 2 {
				state.Look = &style.Warn
			}
			return []style.Cell{state, style.Text(r.page.Path(files[i].Path))}
		},
		Copy: func(i int) string { return files[i].Path },
		Head: func(p *style.Page, _ int) {
			if r.recording.Snapshot != nil {
				view.Checkout(p, snapshot)
			}
		},
		Empty: "No instruction file was kept. `st run` keeps the agents' instruction files and the skills as the agent starts.",
		Actions: []pane.Action{pane.On("enter", "as the run saw it", func(i int) tea.Cmd {
			return pane.Push("file", pane.Load(func() (pane.Screen, error) {
				seen, err := r.m.backend.Runs.AnnotatedFile(&files[i])
				return &pane.Doc{Text: func(p *style.Page) { view.AnnotatedFile(p, seen) }}, err
			}))
		})},
	}
}
