package view

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence/team"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// TeamPush draws what a push would send: summed up by skill and agent, or if full as the file has it.
func TeamPush(p *style.Page, push *team.Push, full bool) {
	head := push.Rows[0]
	p.Cells("to    ", style.Text(p.Path(push.Dest)), style.Dim(onlyIf(push.Branch != "", ", branch "+push.Branch)))
	p.Cells("file  ", style.Text(push.File), style.Dim(", "+wording.Count(len(push.Rows), "line")))
	p.Cells("as    ", style.Text(cmp.Or(head.Name, head.Person)), style.Dim(onlyIf(head.Name == "", ", a random id")))
	if full {
		p.Gap()
		text, _ := team.Encode(push.Rows) // they have been encoded before
		for line := range strings.Lines(string(text)) {
			p.Lines = append(p.Lines, style.Line(strings.TrimSuffix(line, "\n")))
		}
	} else {
		pushTotals(p, push.Rows[1:])
	}
	p.Gap()
	if len(push.Dropped) > 0 {
		p.Styledf(style.Warn, "This replaces a push that had %s, in the daily push too. Give that again to keep it.", strings.Join(push.Dropped, " "))
	}
	if len(push.LeftOut) > 0 {
		p.Styledf(style.Faint, "Not sent, because they are not in git here: %s.", strings.Join(push.LeftOut, ", "))
	}
	if !full {
		p.Styledf(style.Faint, "These counts go by day, with who chose each fire, and each skill's hash, date and last use. --full shows every line.")
	}
	p.Styledf(style.Faint, "No path, prompt, session id, time of day, other project or personal skill is sent.")
}

// pushTotals draws a table for each project or plugin.
func pushTotals(p *style.Page, rows []team.Row) {
	type skill struct{ name, agent string }
	type scopeTotals struct {
		machines, sessions int
		skills             map[skill]*team.Row
		order              []*team.Row
	}
	var scopes []team.Scope
	var current *scopeTotals
	all := map[team.Scope]*scopeTotals{}
	for _, row := range rows {
		if scope := (team.Scope{Project: row.Project, Plugin: row.Plugin}); row.Kind == team.KindSeries {
			if all[scope] == nil {
				all[scope], scopes = &scopeTotals{skills: map[skill]*team.Row{}}, append(scopes, scope)
			}
			current = all[scope]
			current.machines, current.sessions = current.machines+1, current.sessions+row.Sessions
		} else if id := (skill{row.Skill, row.Agent}); row.Skill != "" {
			if current.skills[id] == nil {
				current.skills[id] = &team.Row{Skill: row.Skill, Agent: row.Agent}
				current.order = append(current.order, current.skills[id])
			}
			sum := current.skills[id]
			sum.Fires, sum.FailedCalls, sum.Engaged = sum.Fires+row.Fires, sum.FailedCalls+row.FailedCalls, sum.Engaged+row.Engaged
			sum.Sessions, sum.NameOnly, sum.Cause = sum.Sessions+row.Sessions, sum.NameOnly+row.NameOnly, cmp.Or(sum.Cause, row.Cause)
		}
	}
	for _, scope := range scopes {
		totals := all[scope]
		p.Gap()
		p.Cells("", style.Cell{Text: scope.String(), Look: &style.Heading}, style.Dim("  "+wording.Count(totals.sessions, "session")+
			onlyIf(scope.Plugin != "", " in any project")+onlyIf(totals.machines > 1, " on "+wording.Count(totals.machines, "machine"))))
		table := &style.Table{Columns: []style.Column{
			{Title: "SKILL", Min: 16}, {Title: "AGENT"}, {Title: "FIRES", Right: true}, {Title: "FAILED", Right: true}, {Title: "ENGAGED", Right: true},
			{Title: "LISTED", Right: true}, {Title: "BY NAME", Right: true}, {Title: "CAUSE", Min: 10},
		}}
		slices.SortStableFunc(totals.order, func(a, b *team.Row) int { return strings.Compare(a.Skill, b.Skill) })
		for _, r := range totals.order {
			table.Add(style.Text(r.Skill), style.Text(r.Agent), Figure(r.Fires), Figure(r.FailedCalls), Figure(r.Engaged), Figure(r.Sessions), Figure(r.NameOnly), style.Text(string(r.Cause)))
		}
		p.Table(table)
	}
}

// TeamLeave draws what leaving removes, and what it does not.
func TeamLeave(p *style.Page, leave *team.Leave) {
	if len(leave.Files) == 0 {
		p.Textf("This machine has no file in %s.", leave.Dest)
	}
	for _, file := range leave.Files {
		p.Cells(style.Bad.Render("remove  "), style.Text(file))
	}
	if len(leave.Files) > 0 && leave.Branch != "" {
		p.Styledf(style.Faint, "The history of the branch %s keeps what was pushed.", leave.Branch)
	}
	if len(leave.Remaining) > 0 {
		p.Styledf(style.Warn, "Your other machines' files stay, with any history that they imported from this one: %s. Run `st team leave` there too.", wording.Some(leave.Remaining, 5))
	}
}
