package tui

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence/wording"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/view"
)

// scopeActions narrow the query.
func (m *Model) scopeActions(data *Data) []pane.Action {
	return []pane.Action{
		pane.On(keys.Agent, func() tea.Msg {
			return pickScope(m, "Agent", &m.query.Agent, append([]string{""}, data.AllAgents...), func(agent string) (string, string) {
				return cmp.Or(agent, "all agents"), ""
			})
		}),
		pane.On(keys.Project, func() tea.Msg {
			return pickScope(m, "Project", &m.query.Project, append([]string{""}, data.AllProjects...), func(project string) (string, string) {
				if project == "" {
					return "all projects", ""
				}
				return filepath.Base(project), m.paths().Path(project)
			})
		}),
		pane.On(keys.Window, func() tea.Msg {
			days := cmp.Or(m.query.Days, data.Health.Days)
			windows := slices.Compact(slices.Sorted(slices.Values([]int{1, 7, 14, 30, 90, 365, days})))
			return pickValue("Window", days, windows, func(days int) (string, string) { return wording.Count(days, "day"), "" }, func(days int) tea.Msg {
				m.query.Days = days
				return m.scan(true)
			})
		}),
	}
}

func pickScope(m *Model, title string, field *string, values []string, words func(string) (label, aside string)) tea.Msg {
	return pickValue(title, *field, values, words, func(value string) tea.Msg {
		*field = value
		return m.scan(true)
	})
}

// pickValue opens a picker of values.
func pickValue[T comparable](title string, current T, values []T, words func(T) (label, aside string), take func(T) tea.Msg) tea.Msg {
	choices := make([]pane.Choice, len(values))
	for i, value := range values {
		label, aside := words(value)
		choices[i] = pane.Choice{Label: label, Aside: aside, Current: value == current, Do: func() tea.Msg { return take(value) }}
	}
	return pane.Pick(title, choices)
}

// scopeText words the query that the data on view answers.
func (m *Model) scopeText() string {
	query := m.query
	if data := m.data.Load(); data != nil {
		query = data.Query
		query.Days = data.Health.Days
	}
	text := cmp.Or(query.Agent, "all agents")
	if query.Project != "" {
		text += " · " + filepath.Base(query.Project)
	}
	if query.Origin.Local {
		text += " · this machine"
	} else if query.Origin.ID != "" {
		text += " · origin " + view.ShortID(query.Origin.ID)
	}
	// No window narrows these two.
	if query.Days > 0 && m.at != runsSection && m.at != patternsSection {
		text += " · " + strconv.Itoa(query.Days) + "d"
	}
	return text
}
