package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/keys"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// proseWidth is how many columns a preview wants where the table is only its index.
const proseWidth = 72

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
	plan := found.Prescribe(nil)
	groups := plan.Groups
	list := &pane.List{
		Columns: []style.Column{{Title: "SEVERITY"}, {Title: "FIX", Min: 42}, {Title: "SKILLS", Min: 10}, {Title: "SAVES", Right: true}, {Title: "WHO"}},
		Len:     len(groups),
		Row: func(i int) []style.Cell {
			group, saves := groups[i], style.Cell{}
			if group.Saves > 0 {
				saves = view.Figure(group.Saves)
			}
			return []style.Cell{{Text: string(group.Severity), Look: view.SeverityLook(group.Severity)}, style.Text(group.Title), style.Text(wording.Some(group.Skills, 3)), saves, whoFixes(group)}
		},
		ID:      func(i int) string { return groups[i].Title },
		Copy:    func(i int) string { return cmp.Or(groups[i].Diff, groups[i].Command, groups[i].Findings[0].Fix) },
		Preview: func(p *style.Page, i int) { prescription(p, groups[i]) },
		Note: func(p *style.Page, i int) {
			first := &groups[i].Findings[0]
			p.Textf("%s", strings.TrimPrefix(first.Skill+": "+first.Evidence, ": "))
			p.Cells(style.Faint.Render("Fix: "), style.Text(first.Fix))
		},
		PreviewWidth: proseWidth,
		Terms:        prescriptionTerms,
		Empty:        "Nothing to fix. Advice shows here when a skill is broken, hidden, vague or unused.",
		RowKeys: []pane.RowAction{pane.OnRow(keys.Evidence, func(i int) tea.Msg {
			return pane.Push("evidence", &pane.Doc{
				Text: func(p *style.Page) { prescription(p, groups[i]) }, Terms: fixTerms,
				Keys: []pane.Action{pane.On(keys.Apply, func() tea.Msg {
					m.pop() // the page would be out of date afterwards
					return m.applyPrescriptions(plan, groups[i:i+1], nil)
				})},
			})
		})},
	}
	list.RowKeys = append(list.RowKeys, pane.OnRow(keys.Apply, func(int) tea.Msg {
		var marked []*diagnosis.Group
		for _, i := range list.Marked() {
			marked = append(marked, groups[i])
		}
		return m.applyPrescriptions(plan, marked, list.Unmark)
	}))
	m.addSkillActions(data, list, func(i int) (skills []*health.SkillHealth) {
		for _, finding := range groups[i].Findings {
			skills = append(skills, data.skillAt(finding.Agent, finding.Skill, finding.Path)...)
		}
		return skills
	})
	return list, nil
}

// whoFixes says whether st can apply a prescription: wholly, in part, or not at all.
func whoFixes(group *diagnosis.Group) style.Cell {
	switch {
	case group.SwitchesOff(), !slices.ContainsFunc(group.Findings, func(f finding.Finding) bool { return !f.Mechanical() }):
		return style.Cell{Text: "st", Look: &style.Good}
	case group.Diff != "":
		return style.Text("both")
	}
	return style.Dim("you")
}

func (m *Model) applyPrescriptions(all *diagnosis.Prescriptions, groups []*diagnosis.Group, accepted func()) tea.Msg {
	if !slices.ContainsFunc(groups, func(g *diagnosis.Group) bool { return g.SwitchesOff() || g.Diff != "" }) {
		return pane.Note("st cannot make this fix for you; e opens the skill in your editor.")
	}
	return confirm("apply", accepted, func() (*Plan, error) { return m.backend.Edits.PlanPrescriptions(all, groups) })
}

func (m *Model) budget(data *Data) (pane.Screen, error) {
	budgets := m.backend.Skills.BudgetsOf(data.Health)
	page := func(all bool) *pane.Doc {
		return &pane.Doc{Text: func(p *style.Page) {
			p.ShowAllKey = keys.AllRows.Help().Key
			view.Budgets(p, budgets, all)
		}, Terms: budgetTerms}
	}
	short := page(false)
	short.Keys = []pane.Action{pane.On(keys.AllRows, func() tea.Msg { return pane.Push("budget", page(true)) })}
	return short, nil
}

func (m *Model) dormant(data *Data) (pane.Screen, error) {
	dormancy := data.Health.Dormancy(false)
	folders := health.Folders(slices.DeleteFunc(dormancy.Skills, func(v *health.SkillHealth) bool { return v.Source == evidence.SourceBundled }), false)
	list := pane.ListOf(view.DormantTable(data.Health, folders), view.NoneDormant(dormancy)+" Press w for another window.")
	list.ID, list.Terms = func(i int) string { return folders[i][0].Agent + folders[i][0].Name + folders[i][0].Path }, dormantTerms
	list.Head = func(p *style.Page, _ int) { view.IdleCosts(p, dormancy) }
	list.Preview = func(p *style.Page, i int) { view.SkillCard(p, data.Health, folders[i]) }
	m.addSkillActions(data, list, func(i int) []*health.SkillHealth { return folders[i] })
	list.Keys = []pane.Action{m.pruneAction(data)}
	return list, nil
}

func (m *Model) missed(data *Data) (pane.Screen, error) {
	missed := m.backend.Scanner.Missed(data.Health, time.Time{})
	misses := missed.Misses
	list := pane.ListOf(view.Misses(misses, true), "None of the "+wording.Count(missed.Prompts, "prompt")+" in the logs matched a skill that then did not fire. Press r to look again.")
	list.ID, list.Terms = func(i int) string { return misses[i].Session + misses[i].Skill + misses[i].Time.String() }, missedTerms
	list.Head = func(p *style.Page, _ int) {
		if len(misses) > 0 {
			p.Styledf(style.Faint, "The words of these prompts matched a skill that then did not fire. No model was asked.")
		}
	}
	list.Note = func(p *style.Page, i int) {
		view.Facts(p, [][2]string{{"prompt", misses[i].Prompt}, {"shares", wording.Some(misses[i].Words, 8)}, {"instead", misses[i].Rival}})
	}
	m.addSkillActions(data, list, func(i int) []*health.SkillHealth {
		return data.skillAt(misses[i].Agent, misses[i].Skill, misses[i].Path)
	})
	list.RowKeys = append(list.RowKeys, pane.OnRow(keys.ToSession, func(i int) tea.Msg { return m.openSession(misses[i].Session) }))
	return list, nil
}

func (m *Model) doctor() (pane.Screen, error) {
	report, err := m.backend.Doctor.Check(nil)
	return &pane.Doc{Text: func(p *style.Page) { view.Doctor(p, report, true) }, Terms: doctorTerms}, err
}
