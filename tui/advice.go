package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

func (m *Model) adviceView() pane.Screen {
	missed := m.onData(m.missed)
	missed.Costly, missed.Waiting = true, "Reading your prompts from the logs; none is stored…"
	doctor := pane.Load(m.doctor)
	doctor.Costly, doctor.Waiting = true, "Checking the set-up…"
	return &pane.Tabs{Tabs: []pane.Tab{
		{Name: "Prescriptions", Screen: m.onData(m.prescriptions)},
		{Name: "Budget", Screen: m.onData(m.budget)},
		{Name: "Dormant", Screen: m.onData(m.dormant)},
		{Name: "Missed", Screen: missed},
		{Name: "Match", Screen: m.onData(m.match)},
		{Name: "Doctor", Screen: doctor},
	}}
}

// skillActions lets a list whose items are about skills open, mark and switch them.
func (m *Model) skillActions(data *Data, list *pane.List, about func(i int) []*health.SkillHealth) {
	list.Markable = true
	open := "enter"
	if len(list.Actions) > 0 {
		open = "i"
	}
	list.Actions = append(list.Actions, pane.On(open, "why", func(i int) tea.Cmd {
		if skills := about(i); len(skills) > 0 {
			return m.openSkill(&skills[0].Skill)
		}
		return pane.Note("No agent has this as a skill.")
	}))
	list.Late = m.switchActions(data, list, func() (skills []*health.SkillHealth) {
		for _, i := range list.Marked() {
			skills = append(skills, about(i)...)
		}
		return skills
	})
}

// skillAt returns an agent's skill, or for no agent every one's, by its file.
func (d *Data) skillAt(agent, name, path string) []*health.SkillHealth {
	return slices.DeleteFunc(slices.Clone(d.Health.Skills), func(v *health.SkillHealth) bool {
		return v.Agent != cmp.Or(agent, v.Agent) || v.Path != path || path == "" && v.Name != name
	})
}

func prescription(p *style.Page, group *diagnosis.Group) {
	view.Prescription(p, "", group, true)
	if group.Diff != "" {
		p.Gap()
		view.Patch(p, group.Diff)
	}
}

func (m *Model) prescriptions(data *Data) (pane.Screen, error) {
	found, err := m.backend.Skills.Case(data.Health, "")
	if err != nil {
		return nil, err
	}
	groups := found.Prescribe(nil).Groups
	list := &pane.List{
		Columns: []style.Column{{Title: "SEVERITY"}, {Title: "FIX", Min: 42}, {Title: "SKILLS", Min: 10}, {Title: "SAVES", Right: true}},
		Len:     len(groups),
		Row: func(i int) []style.Cell {
			group, saves := groups[i], style.Cell{}
			if group.Saves > 0 {
				saves = view.Figure(group.Saves)
			}
			return []style.Cell{{Text: string(group.Severity), Look: view.SeverityLook(group.Severity)}, style.Text(group.Title), style.Text(wording.Some(group.Skills, 3)), saves}
		},
		ID:      func(i int) string { return groups[i].Title },
		Copy:    func(i int) string { return cmp.Or(groups[i].Diff, groups[i].Command, groups[i].Findings[0].Fix) },
		Preview: func(p *style.Page, i int) { prescription(p, groups[i]) },
		Note: func(p *style.Page, i int) {
			first := &groups[i].Findings[0]
			p.Textf("%s", strings.TrimPrefix(first.Skill+": "+first.Evidence, ": "))
			p.Cells(style.Faint.Render("Fix: "), style.Text(first.Fix))
		},
		Empty: "Nothing to fix. Advice shows here when a skill is broken, hidden, vague or unused.",
		Actions: []pane.Action{pane.On("enter", "evidence and diff", func(i int) tea.Cmd {
			return pane.Push(string(groups[i].Cause), &pane.Doc{Text: func(p *style.Page) { prescription(p, groups[i]) }})
		})},
	}
	m.skillActions(data, list, func(i int) (skills []*health.SkillHealth) {
		for _, finding := range groups[i].Findings {
			skills = append(skills, data.skillAt(finding.Agent, finding.Skill, finding.Path)...)
		}
		return skills
	})
	return list, nil
}

func (m *Model) budget(data *Data) (pane.Screen, error) {
	budgets := m.backend.Skills.BudgetsOf(data.Health)
	return &pane.Doc{Text: func(p *style.Page) { view.Budgets(p, budgets, false) }}, nil
}

func (m *Model) dormant(data *Data) (pane.Screen, error) {
	dormancy := data.Health.Dormancy(false)
	skills := slices.DeleteFunc(dormancy.Skills, func(v *health.SkillHealth) bool { return v.Source == evidence.SourceBundled })
	list := listOf(view.DormantTable(data.Health, skills), view.NoneDormant(dormancy)+" Press w for another window.")
	list.ID = func(i int) string { return skills[i].Agent + skills[i].Path }
	list.Head = func(p *style.Page, _ int) { view.IdleCosts(p, dormancy) }
	list.Preview = func(p *style.Page, i int) { view.SkillCard(p, data.Health, health.Folder{skills[i]}) }
	m.skillActions(data, list, func(i int) []*health.SkillHealth { return skills[i : i+1] })
	list.Actions = append(list.Actions, pane.On("P", "prune all", func(int) tea.Cmd {
		return confirm("prune", nil, func() (*Plan, error) { return m.backend.Edits.PlanSwitch(data.Health, nil, switching.Prune) })
	}))
	return list, nil
}

func (m *Model) missed(data *Data) (pane.Screen, error) {
	missed := m.backend.Scanner.Missed(data.Health, time.Time{})
	misses := missed.Misses
	list := listOf(view.Misses(misses, true), "None of the "+wording.Count(missed.Prompts, "prompt")+" in the logs fitted a skill that then did not fire. Press r to look again.")
	list.ID = func(i int) string { return misses[i].Session + misses[i].Time.String() }
	list.Head = func(p *style.Page, _ int) {
		if len(misses) > 0 {
			p.Styledf(style.Faint, "Leads, from shared words: a skill fitted these prompts and did not fire.")
		}
	}
	list.Note = func(p *style.Page, i int) {
		view.Facts(p, [][2]string{{"prompt", misses[i].Prompt}, {"shares", wording.Some(misses[i].Words, 8)}, {"instead", misses[i].Rival}})
	}
	m.skillActions(data, list, func(i int) []*health.SkillHealth {
		return data.skillAt(misses[i].Agent, misses[i].Skill, misses[i].Path)
	})
	list.Actions = append(list.Actions, pane.On("t", "session", func(i int) tea.Cmd { return m.openSession(misses[i].Session) }))
	return list, nil
}

func (m *Model) doctor() (pane.Screen, error) {
	report, err := m.backend.Doctor.Check(nil)
	return &pane.Doc{Text: func(p *style.Page) { view.Doctor(p, report, true) }}, err
}
