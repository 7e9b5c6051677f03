package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/st/evidence/team"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

var teamLooks = style.Looks[team.Status]{
	team.Healthy: &style.Good, team.Misfiring: &style.Warn, team.Unknown: &style.Warn, team.Failing: &style.Bad, team.Blocked: &style.Bad, team.Dead: &style.Idle,
}

// NoTeamFiles stands in place of an empty table.
const NoTeamFiles = "No counts are there yet. Run `st team push` in a repository that has skills."

// Team draws the health of a team's skills.
func Team(p *style.Page, report *team.Report) {
	if len(report.Skills) == 0 {
		p.Textf("%s", NoTeamFiles)
	} else {
		p.Styledf(style.Bold, "%s", TeamAnswer(report))
		p.Gap()
		p.Table(TeamTable(report))
		p.Gap()
	}
	for _, skill := range report.Skills {
		if len(skill.Notes) > 0 {
			p.Cells("· ", style.Cell{Text: skill.Name, Look: &style.Bold}, style.Dim(onlyIf(severalScopes(report), " ("+teamScope(skill.Scope)+")")), style.Text(": "+strings.Join(skill.Notes, "; ")))
		}
	}
	p.Gap()
	TeamEvidence(p, report, mostGaps)
}

// TeamAnswer counts the skills by status.
func TeamAnswer(report *team.Report) string {
	var counts []string
	for _, status := range team.Statuses {
		if n := report.Count(status); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, status))
		}
	}
	return fmt.Sprintf("%s since %s: %s.", wording.Count(len(report.Skills), "shared skill"), report.From, strings.Join(counts, ", "))
}

func severalScopes(report *team.Report) bool {
	return slices.ContainsFunc(report.Skills, func(s *team.Skill) bool { return s.Scope != report.Skills[0].Scope })
}

// teamScope shortens a project that only its first commit identifies.
func teamScope(scope team.Scope) string {
	if scope.Plugin == "" && !strings.Contains(scope.Project, "/") {
		return fmt.Sprintf("repository %.7s", scope.Project)
	}
	return scope.String()
}

// TeamTable has a row for each skill.
func TeamTable(report *team.Report) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 20}, {Title: "FROM", Min: 10, Drop: 3, Tail: true}, {Title: "USED BY", Right: true}, {Title: "FIRES", Right: true}, {Title: "BEFORE", Right: true, Drop: 1},
		{Title: fmt.Sprintf("%d WEEKS", team.TrendWeeks), Drop: 2}, {Title: "ALL TIME", Right: true, Drop: 4}, {Title: "LAST FIRED", Drop: 5}, {Title: "STATUS"},
	}}
	several := severalScopes(report)
	for _, s := range report.Skills {
		table.Add(style.Text(s.Name), style.Dim(onlyIf(several, teamScope(s.Scope))), style.Text(usedBy(s)), Figure(s.FiresInWindow), Figure(s.FiresBefore),
			style.Text(style.Spark(s.FiresByWeek[:])), Figure(s.Fires), style.Dim(lastFired(s)), teamLooks.Cell(s.Status))
	}
	return table
}

func usedBy(s *team.Skill) string { return fmt.Sprintf("%d of %d", s.PeopleFired, s.People) }

func lastFired(s *team.Skill) string {
	if s.LastFired == 0 {
		return "never"
	}
	return s.LastFired.String()
}

// TeamSkill draws one skill's figures and notes.
func TeamSkill(p *style.Page, s *team.Skill) {
	p.Cells("", style.Cell{Text: s.Name, Look: &style.Heading}, style.Text("  "), teamLooks.Cell(s.Status), style.Dim("  "+teamScope(s.Scope)))
	p.Textf("Used by %d of %s: %s by the model and %d by people. Listed in %s.", s.PeopleFired, team.CountPeople(s.People),
		wording.Count(s.FiresByModel, "fire"), s.FiresByUser, wording.Count(s.SessionsListed, "session"))
	for _, note := range s.Notes {
		p.Cells("· ", style.Text(note))
	}
}

// mostGaps is how many people who stopped, and how many files that were left out, a printed report names.
const mostGaps = 20

// TeamEvidence says what the figures rest on, and names at most so many gaps of each kind.
func TeamEvidence(p *style.Page, report *team.Report, most int) {
	for _, sentence := range teamCoverage(report) {
		p.Styledf(style.Faint, "%s", sentence)
	}
	for _, sentence := range teamGaps(report, most) {
		p.Styledf(style.Warn, "%s", sentence)
	}
}

func teamCoverage(r *team.Report) (sentences []string) {
	if r.Since != 0 {
		sentences = append(sentences, fmt.Sprintf("Evidence: %s over %s, from %s; %d had a session since %s.",
			team.CountPeople(r.People), wording.Count(r.DaysCovered, "day"), r.Since, r.PeopleActive, r.From))
	} else if r.People > 0 {
		sentences = append(sentences, fmt.Sprintf("Evidence: %s, with no session on record.", team.CountPeople(r.People)))
	}
	if r.Fetched != 0 {
		sentences = append(sentences, fmt.Sprintf("This copy is of %s; `st team` fetches a new one.", r.Fetched))
	}
	return sentences
}

func teamGaps(r *team.Report, most int) (sentences []string) {
	var stopped []string
	for _, s := range r.Stopped {
		stopped = append(stopped, fmt.Sprintf("%s (last on %s)", s.Person, s.LastPush))
	}
	if len(stopped) > 0 {
		sentences = append(sentences, fmt.Sprintf("Stopped reporting, so later use is not counted: %s.", wording.Some(stopped, most)))
	}
	for _, problem := range First(r.Problems, most) {
		sentences = append(sentences, fmt.Sprintf("Left out %s: %s.", problem.Path, problem.Message))
	}
	if len(r.Problems) > most {
		sentences = append(sentences, fmt.Sprintf("Left out %s; `st team --json` names all.", wording.Count(len(r.Problems)-most, "more file")))
	}
	return sentences
}

// TeamMarkdown is the report as a page to share.
func TeamMarkdown(report *team.Report, home string) string {
	md := &markdown{home: home}
	md.line("# The team's skills\n")
	if len(report.Skills) == 0 {
		md.line(NoTeamFiles)
	} else {
		md.line("%s\n", TeamAnswer(report))
		md.table("Skill", "From", "Used by", "Fires", "Before", "All time", "Last fired", "Status", "Notes")
	}
	for _, s := range report.Skills {
		md.row(s.Name, teamScope(s.Scope), usedBy(s), strconv.Itoa(s.FiresInWindow), strconv.Itoa(s.FiresBefore), strconv.Itoa(s.Fires), lastFired(s), string(s.Status), strings.Join(s.Notes, "; "))
	}
	for _, sentence := range slices.Concat(teamCoverage(report), teamGaps(report, mostGaps)) {
		md.line("\n%s", sentence)
	}
	return md.String()
}
