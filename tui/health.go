package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// healthScreen is the health table, narrowed by status.
type healthScreen struct {
	*pane.List
	m    *Model
	data *Data
	idle *health.Dormancy
	// budgets are measured once the table is on view. Until then they are those of the screen before, or nil.
	budgets  *diagnosis.Budgets
	measured bool
	// status is the only one shown, if set. Bundled skills show only when asked for.
	status  health.Status
	bundled bool
}

func (m *Model) healthView() pane.Screen {
	return pane.Load(func() (pane.Screen, error) {
		data := m.data.Load()
		if data == nil {
			return nil, nil
		} else if len(data.Health.Skills) == 0 {
			return &pane.Doc{Text: func(p *style.Page) { view.Health(p, data.Health, nil, view.HealthOptions{}) }}, nil
		}
		h := &healthScreen{m: m, data: data, idle: data.Health.Dormancy(false)}
		h.list()
		return h, nil
	})
}

// Adopt keeps the narrowing.
func (h *healthScreen) Adopt(screen pane.Screen) {
	if old, ok := screen.(*healthScreen); ok {
		h.budgets = old.budgets
		if h.status, h.bundled = old.status, old.bundled; h.status != "" || h.bundled {
			h.list()
		}
		h.List.Adopt(old.List)
	}
}

// Sync measures the listings.
func (h *healthScreen) Sync(epoch pane.Epoch) tea.Cmd {
	if h.measured {
		return h.List.Sync(epoch)
	}
	h.measured = true
	return tea.Batch(h.List.Sync(epoch), func() tea.Msg {
		budgets := h.m.backend.Skills.BudgetsOf(h.data.Health)
		return pane.Applied(func() { h.budgets = budgets })
	})
}

func (h *healthScreen) relist() {
	old := h.List
	h.list()
	h.List.Adopt(old)
}

func (h *healthScreen) list() {
	report := h.data.Health
	all := health.Folders(slices.DeleteFunc(slices.Clone(report.Skills), func(v *health.SkillHealth) bool {
		return v.Source == evidence.SourceBundled && !h.bundled
	}), false)
	folders := slices.DeleteFunc(slices.Clone(all), func(f health.Folder) bool { return h.status != "" && f[0].Status != h.status })
	health.SortFolders(folders, health.ByStatus)
	table := view.WindowTable(report, folders)

	h.List = pane.ListOf(table, "No skill of your own is here. Press f for another status, or b for the bundled ones.")
	h.ID = func(i int) string { return folders[i][0].Agent + folders[i][0].Name + folders[i][0].Path }
	h.Copy = func(i int) string { return handle(folders[i]) }
	h.Compare = func(column int) func(i, j int) int { return compareFolders(table, folders, column) }
	totals := view.Totals(all)
	h.Head = func(p *style.Page, _ int) {
		if h.budgets != nil {
			view.Gauges(p, h.budgets)
		} else {
			p.Styledf(style.Faint, "Measuring the listing…")
		}
		p.Cells("", totals...)
		p.Cells("", h.summary()...)
		if h.m.options.Pointer != "" {
			p.Styledf(style.Accent, "%s", h.m.options.Pointer)
		}
	}
	card := view.SkillCard
	if h.data.provisional {
		card = view.SkillFacts
	}
	h.Preview = func(p *style.Page, i int) { card(p, report, folders[i]) }
	h.Terms = healthTerms
	h.Keys = []pane.Action{pane.On(keys.Status, func() tea.Msg { return h.pickStatus(all) }), h.m.pruneAction(h.data)}
	h.m.addSkillActions(h.data, h.List, func(i int) []*health.SkillHealth { return folders[i] })
}

// Controls puts the key for bundled skills behind the list's own.
func (h *healthScreen) Controls() pane.Controls {
	return h.List.Controls().With(pane.Change(keys.Bundled, func() {
		h.bundled = !h.bundled
		h.relist()
	}))
}

func (h *healthScreen) pickStatus(all []health.Folder) tea.Msg {
	counts := map[health.Status]int{"": len(all)}
	for _, folder := range all {
		counts[folder[0].Status]++
	}
	present := slices.DeleteFunc(append([]health.Status{""}, health.Statuses...), func(s health.Status) bool { return s != "" && counts[s] == 0 })
	return pickValue("Status", h.status, present, func(status health.Status) (string, string) {
		return cmp.Or(string(status), "all"), wording.Count(counts[status], "skill")
	}, func(status health.Status) tea.Msg {
		h.status = status
		h.relist()
		return nil
	})
}

func (h *healthScreen) summary() []style.Cell {
	idle, status := h.idle, h.status
	var costs []string
	for _, saving := range idle.Savings {
		// A listing that is over its limit fills up again with descriptions.
		if saving.Tokens > 0 {
			costs = append(costs, saving.Agent+" "+wording.Count(saving.Tokens, "token"))
		} else if saving.Regained > 0 {
			costs = append(costs, saving.Agent+" "+wording.Count(saving.Regained, "description"))
		}
	}
	text, oldest := "", health.Coverage{Since: idle.Now}
	switch {
	case h.data.provisional:
	case len(idle.Savings) == 1 && (len(costs) > 0 || idle.Savings[0].Extras > 0):
		text = "Pruning " + idle.Savings[0].String() + ". "
	case len(costs) > 0:
		text = "Pruning saves: " + strings.Join(costs, ", ") + ". "
	}
	troubles := len(idle.Problems)
	for _, agent := range idle.Agents {
		troubles += len(agent.NotUnderstood)
		if agent.Sessions > 0 && agent.Since.Before(oldest.Since) {
			oldest = agent
		}
	}
	switch days := idle.DaysSince(oldest.Since); {
	case slices.ContainsFunc(idle.Agents, func(c health.Coverage) bool { return c.Poor() }):
		text += "Most recent logs of an agent were not understood."
	case oldest.Sessions == 0:
		text += "No log is on record yet."
	case days == 0:
		text += "Less than a day of evidence."
	default:
		text += wording.Count(days, "day") + " of evidence."
	}
	cells := []style.Cell{style.Dim(text)}
	if troubles > 0 {
		cells = append(cells, style.Cell{Text: " " + wording.Count(troubles, "file") + " could not be used: see st scan.", Look: &style.Warn})
	}
	if status != "" {
		cells = append(cells, style.Text(" Showing only "), style.Status(status), style.Text("."))
	}
	return cells
}

func compareFolders(table *style.Table, folders []health.Folder, column int) func(i, j int) int {
	order := map[string]health.Order{
		"SKILL": health.ByName, "SOURCE": health.BySource, "ENGAGED": health.ByEngaged, "CTX": health.ByAlways, "CTX/FIRE": health.ByBody,
		"LAST SEEN": health.ByLast, "STATUS": health.ByStatus,
	}
	if table.Columns[column].Title == "AGENT" {
		return func(i, j int) int { return cmp.Compare(folders[i].Main().Agent, folders[j].Main().Agent) }
	}
	sums, figures := make([]*health.SkillHealth, len(folders)), make([]float64, len(folders))
	for i, folder := range folders {
		if sums[i] = folder.Sum(); table.Columns[column].Right {
			figures[i] = table.Rows[i][column].Figure()
		} else {
			figures[i] = float64(sums[i].FiresInWindow)
		}
	}
	if by, ok := order[table.Columns[column].Title]; ok {
		return func(i, j int) int { return by.Compare(sums[i], sums[j]) }
	}
	return func(i, j int) int { return cmp.Compare(figures[j], figures[i]) }
}
