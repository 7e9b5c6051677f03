package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

const sparkDays = 14

// healthScreen is the health table, narrowed by status.
type healthScreen struct {
	*pane.List
	m    *Model
	data *Data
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
		h := &healthScreen{m: m, data: data}
		h.list()
		return h, nil
	})
}

// Adopt keeps the narrowing.
func (h *healthScreen) Adopt(screen pane.Screen) {
	if old, ok := screen.(*healthScreen); ok {
		if h.status, h.bundled = old.status, old.bundled; h.status != "" || h.bundled {
			h.list()
		}
		h.List.Adopt(old.List)
	}
}

func (h *healthScreen) relist(change func()) func(int) tea.Cmd {
	return func(int) tea.Cmd {
		old := h.List
		change()
		h.list()
		h.List.Adopt(old)
		return nil
	}
}

func (h *healthScreen) list() {
	report := h.data.Health
	all := health.Folders(slices.DeleteFunc(slices.Clone(report.Skills), func(v *health.SkillHealth) bool {
		return v.Source == evidence.SourceBundled && !h.bundled
	}), false)
	present := []health.Status{""}
	for _, status := range health.Statuses {
		if slices.ContainsFunc(all, func(f health.Folder) bool { return f[0].Status == status }) {
			present = append(present, status)
		}
	}
	folders := slices.DeleteFunc(slices.Clone(all), func(f health.Folder) bool { return h.status != "" && f[0].Status != h.status })
	health.SortFolders(folders, health.ByStatus)
	table := view.HealthTable(report, folders, false)
	spark := len(table.Columns) - 2
	table.Columns = slices.Insert(table.Columns, spark, style.Column{Title: "BY DAY", Min: 8, Tail: true, Drop: 1})
	for i, folder := range folders {
		table.Rows[i] = slices.Insert(table.Rows[i], spark, view.Sparkline(folder.FiresByDay(report.Now, sparkDays)))
	}

	list := listOf(table, "No skill of your own is here. Press f for another status, or b for the bundled ones.")
	list.ID = func(i int) string { return folders[i][0].Agent + folders[i][0].Name + folders[i][0].Path }
	list.Copy = func(i int) string { return cmp.Or(folders[i][0].Path, folders[i][0].Name) }
	list.Compare = func(column int) func(i, j int) int { return compareFolders(table, folders, column) }
	totals, idle := view.Totals(all), report.Dormancy(false)
	list.Head = func(p *style.Page, _ int) {
		p.Cells("", totals...)
		p.Cells("", healthSummary(idle, h.status)...)
	}
	list.Preview = func(p *style.Page, i int) { view.SkillCard(p, report, folders[i]) }
	list.Markable = true
	skillsOf := func() (skills []*health.SkillHealth) {
		for _, i := range list.Marked() {
			skills = append(skills, folders[i]...)
		}
		return skills
	}
	list.Actions = []pane.Action{pane.On("enter", "open", func(i int) tea.Cmd { return h.m.openSkill(&folders[i][0].Skill) })}
	list.Keys = []pane.Action{pane.On("f", "status", h.relist(func() { h.status = after(h.status, present) }))}
	list.Late = append(h.m.switchActions(h.data, list, skillsOf),
		pane.On("e", "edit", func(i int) tea.Cmd { return h.m.edit(folders[i][0].Path) }))
	if bundled := pane.On("b", "bundled", h.relist(func() { h.bundled = !h.bundled })); len(folders) == 0 {
		list.Keys = append(list.Keys, bundled)
	} else {
		list.Late = append(list.Late, bundled)
	}
	h.List = list
}

func healthSummary(idle *health.Dormancy, status health.Status) []style.Cell {
	var costs []string
	for _, saving := range idle.Savings {
		costs = append(costs, saving.Agent+" "+style.Number(max(0, saving.Tokens)))
	}
	text, oldest := "", health.Coverage{Since: idle.Now}
	if len(costs) == 1 {
		text = "Pruning " + idle.Savings[0].String() + ". "
	} else if len(costs) > 1 {
		text = "Pruning saves tokens: " + strings.Join(costs, ", ") + ". "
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
