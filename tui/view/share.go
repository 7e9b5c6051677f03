package view

import (
	"strings"

	"example.com/st/evidence/lint"
	"example.com/st/evidence/sharing"
	"example.com/st/tui/style"
)

// Share draws what sharing a skill comes to for each agent, after what the lint found for those that get a link.
func Share(p *style.Page, plan *sharing.Plan, lint *lint.Report, dir string) {
	lintFaults(p, lint.Faults(), dir, false)
	reach := "in every project"
	if plan.Project != "" {
		reach = "in " + p.Path(plan.Project) + " only"
	}
	placements(p, plan, ", "+reach)
	if len(plan.With(sharing.Has)) == len(plan.Placements) {
		p.Gap()
		p.Textf("There is no link to make. To share with an agent that is not listed, name it with --to.")
	}
}

// Unshare draws what becomes of each link to a skill.
func Unshare(p *style.Page, plan *sharing.Plan) {
	placements(p, plan, "")
	if len(plan.Placements) == 0 {
		p.Textf("There is no link to remove.")
	}
}

func placements(p *style.Page, plan *sharing.Plan, reach string) {
	const outcomes = 9
	titles := 13
	for _, each := range plan.Placements {
		titles = max(titles, style.Width(each.Title)+2)
	}
	p.Gap()
	p.Cells("", style.Cell{Text: plan.Skill, Look: &style.Heading}, style.Dim("  "+p.Path(plan.Folder)+reach))
	p.Gap()
	indent := strings.Repeat(" ", 2+titles+outcomes)
	looks := style.Looks[sharing.Outcome]{sharing.Linked: &style.Good, sharing.Unlinked: &style.Warn, sharing.Refused: &style.Bad}
	for _, each := range plan.Placements {
		outcome := looks.Cell(each.Outcome)
		outcome.Text = strings.ReplaceAll(outcome.Text, "-", " ")
		lead := "  " + style.Text(each.Title).Padded(titles) + outcome.Padded(outcomes)
		if each.Path != "" {
			p.Cells(lead, style.Text(p.Path(each.Path)))
			lead = indent
		}
		for _, note := range each.Notes {
			p.Cells(lead, style.Dim(note))
			lead = indent
		}
		p.Command(indent, each.Command)
	}
	p.Gap()
}
