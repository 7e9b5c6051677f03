package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// mostCompared is how many runs fit side by side.
const mostCompared = 3

func (m *Model) runsView() pane.Screen {
	return pane.Load(func() (pane.Screen, error) {
		runs, err := m.backend.Runs.List("")
		if err != nil {
			return nil, err
		}
		query := m.options.Query
		if data := m.data.Load(); data != nil {
			query = data.Query
		}
		runs = slices.DeleteFunc(runs, func(run *evidence.Run) bool {
			return run.Agent != cmp.Or(query.Agent, run.Agent) || run.Project != cmp.Or(query.Project, run.Project) || !query.Origin.Has(run.Dir)
		})
		return m.runList(byProject(runs)), nil
	})
}

// byProject groups runs that are newest first. The project of the newest run comes first.
func byProject(runs []*evidence.Run) []*evidence.Run {
	place := map[string]int{}
	for i, run := range slices.Backward(runs) {
		place[run.Project] = i
	}
	slices.SortStableFunc(runs, func(a, b *evidence.Run) int { return place[a.Project] - place[b.Project] })
	return runs
}

func (m *Model) runList(all []*evidence.Run) *pane.List {
	list := &pane.List{
		Columns: []style.Column{
			{Title: "STARTED"}, {Title: "RESULT"}, {Title: "SKILLS", Min: 20}, {Title: "TOOK", Right: true}, {Title: "NOTE", Min: 10, Drop: 1},
			{Title: "AGENT", Drop: 3}, {Title: "MODE", Min: 12, Drop: 2}, {Title: "RUN", Drop: 4}, {Title: "MODEL", Min: 12, Drop: 5},
		},
		Len: len(all),
		Row: func(i int) []style.Cell {
			run := all[i]
			return []style.Cell{
				style.Text(run.Started.Local().Format("01-02 15:04")), style.Verdict(run.Result), style.Text(strings.Join(run.Skills, ", ")), style.Text(view.Took(run)),
				style.Text(run.Note), style.Text(run.Agent), style.Text(string(run.Mode)), style.Dim(run.ID), style.Dim(run.Model),
			}
		},
		ID:    func(i int) string { return all[i].ID },
		Copy:  func(i int) string { return all[i].ID },
		Group: func(i int) string { return m.paths().Path(all[i].Project) },
		Note:  func(p *style.Page, i int) { view.RunFacts(p, all[i]) },
		LoadPreview: func(i int) (func(*style.Page), error) {
			recording, err := m.backend.Runs.Recording(all[i].ID)
			if err != nil {
				return nil, err
			}
			outline := view.NewOutline(recording.Timeline)
			return func(p *style.Page) { view.RunPreview(p, recording, outline) }, nil
		},
		PreviewWidth: 80,
		Terms:        runsTerms,
		Markable:     true,
		Empty:        "No traced run is on record. Put `st run` before the command that starts your agent, and it shows here as it goes.",
	}
	list.RowKeys = []pane.RowAction{
		pane.OnRow(keys.OpenRun, func(i int) tea.Msg { return m.openRun(all[i].ID, "") }),
		pane.OnRow(keys.Compare, func(int) tea.Msg {
			var ids []string
			for _, i := range list.Marked() {
				ids = append(ids, all[i].ID)
			}
			if len(ids) < 2 || len(ids) > mostCompared {
				return pane.Note("Mark two or three runs with space, then press c.")
			}
			return pane.Push("compare", pane.Load(func() (pane.Screen, error) {
				comparison, err := m.backend.Runs.Compare(ids)
				return &pane.Doc{Text: func(p *style.Page) { view.Comparison(p, comparison) }, Terms: compareTerms}, err
			}))
		}),
	}
	list.LateKeys = []pane.RowAction{
		pane.OnRow(keys.Note, func(i int) tea.Msg { return m.noteRun(all[i]) }),
		pane.OnRow(keys.Export, func(i int) tea.Msg { return m.exportRun(all[i].ID) }),
		pane.OnRow(keys.Delete, func(int) tea.Msg {
			var marked []*evidence.Run
			for _, i := range list.Marked() {
				marked = append(marked, all[i])
			}
			return m.deleteRuns(marked, list.Unmark)
		}),
	}
	return list
}
