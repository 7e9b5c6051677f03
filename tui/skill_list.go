package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
)

// skillList is a list whose items are about skills.
type skillList struct {
	*pane.List
	m     *Model
	data  *Data
	about func(i int) []*health.SkillHealth
}

// addSkillActions lets a list open, read, edit, mark and switch the skills that its items are about.
func (m *Model) addSkillActions(data *Data, list *pane.List, about func(i int) []*health.SkillHealth) {
	l, open := &skillList{list, m, data, about}, keys.OpenSkill
	if len(list.RowKeys) > 0 {
		open = keys.Why
	}
	list.Markable = true
	list.RowKeys = append(list.RowKeys, l.onSkill(open, func(at skillPlace) tea.Msg { return l.open(at, "") }))
	list.LateKeys = append(list.LateKeys, l.turn(keys.Off, switching.Off), l.turn(keys.On, switching.On),
		l.onSkill(keys.Read, func(at skillPlace) tea.Msg { return l.open(at, fileTab) }),
		l.onSkill(keys.Edit, func(at skillPlace) tea.Msg { return m.edit(at.skill.Path) }))
}

// skillPlace is a skill, and the item that is about it.
type skillPlace struct {
	item  int
	skill *health.SkillHealth
}

func (l *skillList) onSkill(binding keys.Binding, do func(skillPlace) tea.Msg) pane.RowAction {
	return pane.OnRow(binding, func(i int) tea.Msg {
		if skills := l.about(i); len(skills) > 0 {
			return do(skillPlace{i, skills[0]})
		}
		return pane.Note("No agent has this as a skill.")
	})
}

func (l *skillList) turn(binding keys.Binding, way switching.Way) pane.RowAction {
	return pane.OnRow(binding, func(int) tea.Msg {
		var skills []*health.SkillHealth
		for _, i := range l.Marked() {
			skills = append(skills, l.about(i)...)
		}
		return l.m.switchSkills(l.data, skills, way, l.Unmark)
	})
}

// open opens a skill at a tab. From there the user can step through the skills on view, and the list's cursor goes along.
func (l *skillList) open(at skillPlace, tab string) pane.Pushed {
	tabs := l.m.skillTabs(&at.skill.Skill)
	tabs.Show(tab)
	step := func(binding keys.Binding, by int) pane.Action {
		return pane.On(binding, func() tea.Msg {
			places := l.places()
			to := by + slices.IndexFunc(places, func(p skillPlace) bool { return p.item == at.item && sameFile(p.skill, &at.skill.Skill) })
			if to < 0 || to >= len(places) {
				return pane.Note("The list has no further skill.")
			}
			l.Select(places[to].item)
			next := l.open(places[to], tabs.Tabs[tabs.At].Name)
			next.Replace = true
			return next
		})
	}
	tabs.Keys = append([]pane.Action{step(keys.NextSkill, 1), step(keys.PrevSkill, -1)}, tabs.Keys...)
	return pane.Push(at.skill.Name, tabs)
}

// places lists the skills on view in their order, each file of an item once.
func (l *skillList) places() (places []skillPlace) {
	for _, i := range l.Shown() {
		for _, folder := range health.Folders(l.about(i), false) {
			places = append(places, skillPlace{i, folder[0]})
		}
	}
	return places
}
