package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// openSkill opens a skill's file, as every agent that reads it sees it.
func (m *Model) openSkill(skill *evidence.Skill) tea.Cmd {
	name, path := skill.Name, skill.Path
	return pane.Push(name, m.onData(func(data *Data) (pane.Screen, error) {
		folders := health.Folders(data.Health.Skills, false)
		i := slices.IndexFunc(folders, func(f health.Folder) bool {
			return slices.ContainsFunc(f, func(v *health.SkillHealth) bool { return v.Path == path && (path != "" || v.Name == name) })
		})
		if i < 0 {
			return nil, fmt.Errorf("%s is not among the skills on view; esc goes back", name)
		}
		return m.skillTabs(data, folders[i])
	}))
}

func (m *Model) skillTabs(data *Data, folder health.Folder) (pane.Screen, error) {
	first := folder[0]
	found, err := m.backend.Skills.Case(data.Health, cmp.Or(first.Path, first.Name))
	if err != nil {
		return nil, err
	}
	why, err := found.Why(cmp.Or(first.Path, first.Name))
	if err != nil {
		return nil, err
	}
	fixes, history := found.Prescribe(folder), data.Health.History(folder, time.Time{})
	fires := listOf(view.HistoryEntries(history.Activations, false, history.Agents), "No activation is on record. The Why pane says what may be in the way.")
	fires.Copy = func(i int) string { return history.Activations[i].Session }
	fires.Actions = []pane.Action{pane.On("enter", "session", func(i int) tea.Cmd { return m.openSession(history.Activations[i].Session) })}
	tabs := &pane.Tabs{
		Tabs: []pane.Tab{
			{Name: "Why", Screen: &pane.Doc{Text: func(p *style.Page) { view.Why(p, why) }}},
			{Name: "Usage", Screen: &pane.Doc{Text: func(p *style.Page) {
				view.SkillCard(p, data.Health, folder)
				for _, versions := range diagnosis.ByVersion(data.Health, folder) {
					view.Versions(p, versions)
				}
			}}},
			{Name: "Fixes", Screen: &pane.Doc{Text: func(p *style.Page) {
				for _, group := range fixes.Groups {
					prescription(p, group)
				}
				if len(fixes.Groups) == 0 {
					p.Textf("Nothing to fix.")
				}
			}}},
			{Name: "Lint", Screen: m.onRequest(func(*Data) (pane.Screen, error) { return m.lint(first.Path) })},
			{Name: "Test", Screen: m.onRequest(func(data *Data) (pane.Screen, error) {
				results, err := m.backend.Tests.Try(data.Health, cmp.Or(first.Path, first.Name))
				return &pane.Doc{Text: func(p *style.Page) { view.Tests(p, results, true) }}, err
			})},
			{Name: "Detail", Screen: pane.Load(func() (pane.Screen, error) { return m.detail(data, first.Name) })},
			{Name: "Fires", Screen: fires},
		},
		Actions: []pane.Action{pane.On("e", "edit", func(int) tea.Cmd { return m.edit(first.Path) })},
	}
	tabs.Actions = append(tabs.Actions, m.switchActions(data, fires, func() []*health.SkillHealth { return folder })...)
	return tabs, nil
}

// onRequest is for a pane that reads the skill's files, which a run in progress would notice.
func (m *Model) onRequest(build func(*Data) (pane.Screen, error)) pane.Screen {
	lazy := m.onData(build)
	lazy.Costly = true
	return lazy
}

func (m *Model) lint(path string) (pane.Screen, error) {
	if path == "" {
		return &pane.Doc{Text: func(p *style.Page) { p.Textf("It has no file to check.") }}, nil
	}
	lint, err := m.backend.Skills.Lint([]string{path}, nil, lint.Rules{})
	return &pane.Doc{Text: func(p *style.Page) { view.LintWrapped(p, lint, filepath.Dir(path)) }}, err
}

// latestRuns is how many runs of a skill are drawn as trees.
const latestRuns = 10

func (m *Model) detail(data *Data, name string) (pane.Screen, error) {
	from := data.Health.Start()
	activity, err := m.backend.Activity.Of(data.Health, from)
	if err != nil {
		return nil, err
	}
	detail, err := activity.Detail(name, from)
	if err == nil {
		detail.Traces = view.First(detail.Traces, latestRuns)
		err = m.backend.Activity.Complete(activity, detail.Traces)
	}
	return &pane.Doc{Text: func(p *style.Page) { view.SkillDetail(p, detail) }}, err
}
