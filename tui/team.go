package tui

import (
	"strings"

	"example.com/st/evidence/scan"
	"example.com/st/evidence/team"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// Team serves the section of that name.
type Team interface {
	// Local reports on the configured team without using the network. It gives nil if there is none.
	Local(scan.Scope) (*team.Report, error)
}

var teamTerms = terms(
	"USED BY", "People who fired it in the window, of those who fired it or had it listed. The choice of an agent or a project does not narrow this view.",
	"FIRES", "The team's fires in the window.", "BEFORE", "Its fires in as many days before that.", "8 WEEKS", "Its fires by week, oldest first.",
	"healthy", "Somebody fired it.",
	"misfiring", "The model loads it, and writes under 2 messages for each fire.",
	"indirect", "It has no fire, but is preloaded, read, or named by something in use.",
	"failing", "Every call to it failed.",
	"new", "It was first listed within the window, and has not fired yet.",
	"unknown", "The files cannot tell whether it is used.",
	"blocked", "It loads for nobody.",
	"dead", "It was listed, and nobody used it.")

func (m *Model) team(data *Data) (pane.Screen, error) {
	report, err := m.backend.Team.Local(scan.Scope{Days: data.Health.Days, Now: data.Query.Now})
	if err != nil {
		return nil, err
	} else if report == nil {
		return pane.ListOf(&style.Table{}, "No team is configured. Share your counts with `st team push DEST`, and set push = \"DEST\" under [team] in your config.toml."), nil
	}
	skills := report.Skills
	list := pane.ListOf(view.TeamTable(report), view.NoTeamFiles)
	list.ID, list.Terms = func(i int) string { return skills[i].String() + "\n" + skills[i].Name }, teamTerms
	list.Text = func(i int) string {
		return strings.Join(append([]string{skills[i].Name, skills[i].String(), string(skills[i].Status)}, skills[i].Notes...), " ")
	}
	list.Head = func(p *style.Page, _ int) {
		if len(skills) > 0 {
			p.Styledf(style.Bold, "%s", view.TeamAnswer(report))
		}
		view.TeamEvidence(p, report, 1)
	}
	list.Note = func(p *style.Page, i int) { view.TeamSkill(p, skills[i]) }
	list.Preview = list.Note
	return list, nil
}
