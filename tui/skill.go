package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/switching"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

const fileTab = "File"

func sameFile(v *health.SkillHealth, skill *evidence.Skill) bool {
	return v.Path == skill.Path && (skill.Path != "" || v.Name == skill.Name)
}

// folderOf returns a skill's file as every agent that reads it sees it, or nil.
func (d *Data) folderOf(skill *evidence.Skill) health.Folder {
	for _, folder := range health.Folders(d.Health.Skills, false) {
		if slices.ContainsFunc(folder, func(v *health.SkillHealth) bool { return sameFile(v, skill) }) {
			return folder
		}
	}
	return nil
}

// handle is how a command would name the folder's skill, with no doubt about which copy is meant.
func handle(folder health.Folder) string { return cmp.Or(folder[0].Path, folder[0].Name) }

func (m *Model) skillTabs(skill *evidence.Skill) *pane.Tabs {
	tab := func(name string, costly bool, build func(*Data, health.Folder) (pane.Screen, error)) pane.Tab {
		screen := m.onData(func(data *Data) (pane.Screen, error) {
			if folder := data.folderOf(skill); folder != nil {
				return build(data, folder)
			}
			return nil, fmt.Errorf("%s is not among the skills on view; esc goes back", skill.Name)
		})
		screen.Costly = costly
		return pane.Tab{Name: name, Screen: screen}
	}
	turn := func(binding keys.Binding, way switching.Way) pane.Action {
		return pane.On(binding, func() tea.Msg {
			data := m.data.Load()
			return m.switchSkills(data, data.folderOf(skill), way, nil)
		})
	}
	tabs := &pane.Tabs{Tabs: []pane.Tab{
		tab("Why", false, m.why), tab("Usage", false, usage), tab("Fires", false, m.fires), tab("Fixes", false, m.fixes),
		// These read the skill's files, and so only when the user asks.
		tab("Lint", true, m.lint), tab("Test", true, m.test), tab(fileTab, true, m.file),
	}}
	tabs.Keys = []pane.Action{
		pane.On(keys.Edit, func() tea.Msg { return m.edit(skill.Path) }), turn(keys.Off, switching.Off), turn(keys.On, switching.On),
		pane.Change(keys.Read, func() { tabs.Show(fileTab) }),
	}
	return tabs
}

func (m *Model) why(data *Data, folder health.Folder) (pane.Screen, error) {
	found, err := m.backend.Skills.Case(data.Health, handle(folder))
	if err != nil {
		return nil, err
	}
	why, err := found.Why(handle(folder))
	return &pane.Doc{Text: func(p *style.Page) { view.Why(p, why) }, Terms: whyTerms}, err
}

func usage(data *Data, folder health.Folder) (pane.Screen, error) {
	return &pane.Doc{Terms: usageTerms, Text: func(p *style.Page) {
		view.SkillCard(p, data.Health, folder)
		for _, versions := range diagnosis.ByVersion(data.Health, folder) {
			view.Versions(p, versions)
		}
	}}, nil
}

func (m *Model) fixes(data *Data, folder health.Folder) (pane.Screen, error) {
	found, err := m.backend.Skills.Case(data.Health, handle(folder))
	if err != nil {
		return nil, err
	}
	fixes := found.Prescribe(folder)
	if len(fixes.Groups) == 0 {
		return &pane.Doc{Text: func(p *style.Page) { p.Textf("Nothing to fix.") }, Terms: fixTerms}, nil
	}
	return &pane.Doc{
		Text: func(p *style.Page) {
			for _, group := range fixes.Groups {
				prescription(p, group)
			}
		},
		Keys:  []pane.Action{pane.On(keys.Apply, func() tea.Msg { return m.applyPrescriptions(fixes, fixes.Groups, nil) })},
		Terms: fixTerms,
	}, nil
}

func noFile() pane.Screen {
	return &pane.Doc{Text: func(p *style.Page) { p.Textf("This skill has no file that st can find.") }}
}

func (m *Model) lint(_ *Data, folder health.Folder) (pane.Screen, error) {
	path := folder[0].Path
	if path == "" {
		return noFile(), nil
	}
	lint, err := m.backend.Skills.Lint([]string{path}, nil, lint.Rules{})
	return &pane.Doc{Text: func(p *style.Page) { view.LintWrapped(p, lint, filepath.Dir(path)) }, Terms: lintTerms}, err
}

func (m *Model) test(data *Data, folder health.Folder) (pane.Screen, error) {
	results, err := m.backend.Tests.Try(data.Health, handle(folder))
	return &pane.Doc{Text: func(p *style.Page) { view.Tests(p, results, true) }, Terms: testTerms}, err
}

func (m *Model) file(_ *Data, folder health.Folder) (pane.Screen, error) {
	path := folder[0].Path
	if path == "" || folder[0].Status == health.StatusOrphan {
		return noFile(), nil
	}
	text, err := m.backend.Skills.Read(path)
	return &pane.Doc{Text: func(p *style.Page) { view.SkillFile(p, path, text) }, Terms: fileTerms}, err
}
