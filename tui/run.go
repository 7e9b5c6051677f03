package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

const timelineTab = "Timeline"

// openRun opens a run or a logged session at a tab, by default the first.
func (m *Model) openRun(id, tab string) pane.Pushed {
	// The title is the whole of a run's id, and the start of a session's.
	return pane.Push(id[:min(len(id), 13)], pane.Load(func() (pane.Screen, error) {
		recording, err := m.backend.Runs.Recording(id)
		if err != nil {
			return nil, err
		}
		r := &runScreen{m: m, recording: recording, outline: view.NewOutline(recording.Timeline), page: m.paths()}
		r.timeline = r.timelineList()
		r.Tabs = &pane.Tabs{
			Head: func(p *style.Page) { view.RunResult(p, recording) },
			Tabs: []pane.Tab{
				{Name: "Matrix", Screen: r.matrixList()},
				{Name: timelineTab, Screen: r.timeline},
				{Name: "Reflection", Screen: &pane.Doc{Text: r.reflection, Terms: reflectionTerms}},
				{Name: "Context", Screen: &pane.Doc{Text: func(p *style.Page) { view.RunContext(p, recording) }, Terms: contextTerms}},
				{Name: "Snapshot", Screen: r.snapshotList()},
			},
			Keys:  []pane.Action{pane.On(keys.Export, func() tea.Msg { return m.exportRun(recording.ID) })},
			Terms: answerTerms,
		}
		if m.isArchived(&recording.Run) {
			r.Keys = append(r.Keys, pane.On(keys.Note, func() tea.Msg { return m.noteRun(&recording.Run) }),
				pane.On(keys.Delete, func() tea.Msg { return m.deleteRuns([]*evidence.Run{&recording.Run}, r.close) }))
		}
		r.Show(tab)
		return r, nil
	}))
}

// isArchived tells a run that can be noted and deleted from one in progress, and from a session that was not traced.
func (m *Model) isArchived(run *evidence.Run) bool {
	if run.Result == evidence.VerdictRunning {
		return false
	}
	found, err := m.backend.Runs.List(run.ID)
	return err == nil && len(found) > 0
}

// close takes the run's screen from under the preview of its deletion.
func (r *runScreen) close() {
	s := r.m.section()
	s.stack = slices.Delete(s.stack, len(s.stack)-2, len(s.stack)-1)
}

// runScreen is one run.
type runScreen struct {
	*pane.Tabs
	m         *Model
	recording *runs.Recording
	outline   *view.Outline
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
	list := pane.ListOf(view.MatrixTable(rows), "`st why SKILL`, or enter on a skill in Health, says what may keep one from firing.")
	if r.recording.Result == evidence.VerdictRunning {
		list.Empty = "A skill shows here as soon as it is used."
	}
	list.Terms, list.PreviewWidth = matrixTerms, 64
	list.ID = func(i int) string { return rows[i].Skill + "/" + rows[i].Name }
	list.Copy = func(i int) string { return cmp.Or(rows[i].File, rows[i].Skill) }
	list.Head = func(p *style.Page, _ int) { view.RunNotices(p, r.recording) }
	list.Note = func(p *style.Page, i int) { view.RowVerdict(p, &rows[i]) }
	list.Preview = func(p *style.Page, i int) {
		view.RowVerdict(p, &rows[i])
		view.RowEvents(p, &r.recording.Run, r.outline, &rows[i])
	}
	list.Foot = folded
	list.RowKeys = []pane.RowAction{pane.OnRow(keys.Events, func(i int) tea.Msg {
		subject := rows[i].Skill
		if rows[i].Kind == runs.KindReference {
			subject += " " + rows[i].Name
		}
		r.timeline.Find(subject)
		r.Show(timelineTab)
		return nil
	})}
	return list
}

func (r *runScreen) timelineList() *pane.List {
	run, events, lines := &r.recording.Run, r.recording.Timeline, r.outline.Lines
	lanes := view.NewLanes(events)
	row := func(i int) []style.Cell { return view.EventCells(r.page, run, lines[i]) }
	detail := func(p *style.Page, i int) { view.EventDetail(p, run, lines[i].Event) }
	list := &pane.List{
		Columns: view.TimelineColumns(), Len: len(lines), Row: row, Follow: run.Result == evidence.VerdictRunning,
		Text: func(i int) string {
			cells, event := row(i), lines[i].Event
			text := strings.Join([]string{cells[2].Text, cells[1].Text, cells[3].Text, cells[4].Text, event.Skill}, " ")
			if event.Thread != "" {
				text += " subagent " + event.Thread
			}
			return text
		},
		Compare: func(column int) func(i, j int) int {
			compare := view.CompareEvents(column, events)
			return func(i, j int) int { return compare(lines[i].Index, lines[j].Index) }
		},
		Head: func(p *style.Page, i int) {
			if i >= 0 {
				i = lines[i].Index
			}
			lanes.Draw(p, i)
		},
		Preview: detail,
		Empty:   "Nothing has happened yet.",
		Terms:   timelineTerms,
		RowKeys: []pane.RowAction{pane.OnRow(keys.Details, func(i int) tea.Msg {
			return pane.Push("event", &pane.Doc{Text: func(p *style.Page) { detail(p, i) }, Terms: timelineTerms})
		})},
	}
	if r.outline.HasTurns() {
		list.Group = r.outline.Turn
	}
	return list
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
	annotated := func(i int) (func(*style.Page), error) {
		seen, err := r.m.backend.Runs.AnnotatedFile(&files[i])
		return func(p *style.Page) { view.AnnotatedFile(p, seen) }, err
	}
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
		Terms:        snapshotTerms,
		LoadPreview:  annotated,
		ID:           func(i int) string { return files[i].Path },
		PreviewWidth: proseWidth,
		Empty:        "No instruction file was kept. `st run` keeps the agents' instruction files and the skills as the agent starts.",
		RowKeys: []pane.RowAction{pane.OnRow(keys.AsSeen, func(i int) tea.Msg {
			return pane.Push("file", pane.Load(func() (pane.Screen, error) {
				text, err := annotated(i)
				return &pane.Doc{Text: text, Terms: snapshotTerms}, err
			}))
		})},
	}
}
