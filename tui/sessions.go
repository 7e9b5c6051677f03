package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/wording"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// mostSessions bounds the sessions whose steps are read for the list.
const mostSessions = 200

func (m *Model) recentSessions(data *Data) (pane.Screen, error) {
	return m.trees(data, true, func(activity *activity.Activity) ([]*activity.Trace, error) {
		return view.Last(activity.Recent(data.Health.Start()), mostSessions), nil
	})
}

func (m *Model) openSession(id string) tea.Msg {
	if id == "" {
		return pane.Note("No session is on record for this.")
	}
	return pane.Push("session "+view.ShortID(id), m.onData(func(data *Data) (pane.Screen, error) {
		return m.trees(data, false, func(activity *activity.Activity) ([]*activity.Trace, error) { return activity.Identified(id) })
	}))
}

func (m *Model) trees(data *Data, several bool, pick func(*activity.Activity) ([]*activity.Trace, error)) (pane.Screen, error) {
	activity, err := m.backend.Activity.Of(data.Health, time.Time{})
	if err != nil {
		return nil, err
	}
	sessions, err := pick(activity)
	if err != nil {
		return nil, err
	}
	if err := m.backend.Activity.Complete(activity, sessions); err != nil {
		return nil, err
	}
	slices.Reverse(sessions)
	tree := &treeView{m: m, sessions: sessions, toggled: map[string]bool{}, several: several}
	tree.unfold()
	return tree, nil
}

// treeView is a list of call trees that fold.
type treeView struct {
	*pane.List
	m        *Model
	sessions []*activity.Trace
	// several starts all sessions but the newest folded. toggled has the nodes that the user has changed.
	several bool
	toggled map[string]bool
}

func (t *treeView) folded(trace *activity.Trace) bool {
	return (t.several && trace.Kind == activity.TraceSession && trace != t.sessions[0]) != t.toggled[trace.ID]
}

func (t *treeView) unfold() {
	lines := view.Branches(t.sessions, true, t.folded)
	toggle := func(i int) tea.Msg {
		id, old := lines[i].Trace.ID, t.List
		t.toggled[id] = !t.toggled[id]
		t.unfold()
		t.List.Adopt(old)
		return nil
	}
	t.List = &pane.List{
		Columns: []style.Column{{Title: "STARTED", Drop: 1}, {Title: "SESSION, SKILLS AND TOOLS", Min: 24}, {Title: "STATUS"}, {Title: "TOOK", Right: true}, {Title: "TOKENS", Right: true}, {Title: "COST", Right: true}},
		Len:     len(lines),
		Row:     func(i int) []style.Cell { return branchRow(lines[i], t.folded(lines[i].Trace)) },
		ID:      func(i int) string { return lines[i].Trace.ID + view.ToolCounts(lines[i].Tools) },
		Copy:    func(i int) string { return lines[i].Trace.Session },
		Preview: func(p *style.Page, i int) { view.Tree(p, lines[i].Trace) },
		Terms:   traceTerms,
		Empty:   "No session is on record in this window. Use your agent, or press w for a longer one.",
		RowKeys: []pane.RowAction{
			pane.OnRow(keys.Fold, toggle),
			pane.OnRow(keys.Timeline, func(i int) tea.Msg { return t.m.openRun(lines[i].Trace.Session, "") }),
		},
	}
}

// Adopt keeps the folds.
func (t *treeView) Adopt(old pane.Screen) {
	if old, ok := old.(*treeView); ok {
		t.toggled = old.toggled
		t.unfold()
		t.List.Adopt(old.List)
	}
}

func branchRow(line view.Branch, folded bool) []style.Cell {
	trace := line.Trace
	if line.Tools != nil {
		return []style.Cell{{}, style.Dim(line.Guide + view.ToolCounts(line.Tools))}
	}
	name := style.Cell{Text: trace.Name(), Look: &style.Accent}
	if trace.Skill == "" {
		name = style.Text(strings.TrimSpace(string(trace.Kind) + " " + trace.Name()))
	}
	started, tokens, cost := "", trace.Tokens, trace.CostUSD
	if trace.Kind == activity.TraceSession {
		started = trace.Started.Local().Format("01-02 15:04")
		if !folded {
			name.Look = &style.Bold
		}
		if trace.Name() == "" {
			name.Text += " " + view.ShortID(trace.ID)
		}
		tokens, cost = trace.Spent()
	}
	name.Text = line.Guide + name.Text
	if folded && len(trace.Children)+len(trace.OwnTools) > 0 {
		var skills []string
		for below := range trace.All() {
			if below != trace && below.Skill != "" && !slices.Contains(skills, below.Skill) {
				skills = append(skills, below.Skill)
			}
		}
		name.Text = strings.TrimSpace(name.Text + " … " + wording.Some(skills, 2))
	}
	status := style.Outcome(trace.Status)
	if trace.Status == evidence.Unknown {
		status.Text = ""
	}
	return []style.Cell{style.Dim(started), name, status, style.Text(view.Milliseconds(trace.DurationMS)), view.Figure(tokens.Total()), style.Text(view.Dollars(cost))}
}
