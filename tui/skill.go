package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// openSkill opens a skill's file, as every agent that reads it sees it.
func (m *Model) openSkill(skill *evidence.Skill) tea.Cmd {
	name, path := skill.Name, skill.Path
	return pane.Push(name, m.onBoard(func(board *Board) (pane.Screen, error) {
		folders := evidence.Folders(board.Health.Skills, false)
		i := slices.IndexFunc(folders, func(f evidence.Folder) bool {
			return slices.ContainsFunc(f, func(v *evidence.Vitals) bool { return v.Path == path && (path != "" || v.Name == name) })
		})
		if i < 0 {
			return nil, fmt.Errorf("%s is not among the skills on view; esc goes back", name)
		}
		return m.skillTabs(board, folders[i])
	}))
}

func (m *Model) skillTabs(board *Board, folder evidence.Folder) (pane.Screen, error) {
	first := folder[0]
	found, err := m.backend.Case(board, cmp.Or(first.Path, first.Name))
	if err != nil {
		return nil, err
	}
	why, err := found.Why(cmp.Or(first.Path, first.Name))
	if err != nil {
		return nil, err
	}
	fixes, history := found.Prescribe(folder), board.Health.History(folder, time.Time{})
	fires := listOf(view.Occasions(history.Activations, false, history.Agents), "No activation is on record. The Why pane says what may be in the way.")
	fires.Copy = func(i int) string { return history.Activations[i].Session }
	fires.Actions = []pane.Action{pane.On("enter", "session", func(i int) tea.Cmd { return m.openSession(history.Activations[i].Session) })}
	tabs := &pane.Tabs{
		Tabs: []pane.Tab{
			{Name: "Why", Screen: &pane.Doc{Text: func(p *style.Page) { view.Why(p, why) }}},
			{Name: "Usage", Screen: &pane.Doc{Text: func(p *style.Page) {
				view.SkillCard(p, board.Health, folder)
				for _, versions := range diagnosis.ByVersion(board.Health, folder) {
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
			{Name: "Fires", Screen: fires},
		},
		Actions: []pane.Action{pane.On("e", "edit", func(int) tea.Cmd { return m.edit(first.Path) })},
	}
	tabs.Actions = append(tabs.Actions, m.switchActions(board, fires, func() []*evidence.Vitals { return folder })...)
	return tabs, nil
}
