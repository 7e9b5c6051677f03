package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/st/evidence/patterns"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Patterns draws the best suggestions and the accepted patterns, and with all set the hidden ones too.
func Patterns(p *style.Page, report *patterns.Report, all bool, limit int) {
	shown := First(report.Patterns, limit)
	for _, pattern := range shown {
		patternEntry(p, pattern, report.Now)
	}
	if more := len(report.Patterns) - len(shown); more > 0 {
		p.Gap()
		p.Styledf(style.Faint, "%d more; --limit 0 lists them.", more)
	} else if len(shown) == 0 {
		p.Textf("%s", NoPatterns(report))
	}
	rest := report.Accepted
	if all {
		rest = slices.Concat(rest, report.Hidden)
	}
	for _, pattern := range rest {
		patternEntry(p, pattern, report.Now)
	}
	p.Gap()
	p.Styledf(style.Faint, "From %s of the last %s, with steps to compare in %s.", wording.Count(report.ToolCalls, "tool call"), wording.Count(report.Days, "day"), wording.Count(report.Sessions, "session"))
	if len(shown) > 0 && report.Unsaved > 0 {
		p.Styledf(style.Faint, "%s", unsavedSessions(report.Unsaved))
	}
	if !all && len(report.Hidden) > 0 {
		p.Styledf(style.Faint, "Left out: %d that a skill covers or that you rejected; --all lists them.", len(report.Hidden))
	}
	Problems(p, report.Problems)
	if len(shown) > 0 {
		p.Next("st patterns accept "+shown[0].ID, "previews the first as a skill")
	}
}

// unsavedSessions says that a report lacks the steps of some sessions.
func unsavedSessions(n int) string {
	return fmt.Sprintf("The steps of %s are missing, wholly or in part: the logs were gone before st saved them. After `st install`, it saves them as you work.", wording.Count(n, "session"))
}

// NoPatterns says why there is no suggestion.
func NoPatterns(report *patterns.Report) string {
	if report.Unsaved > 0 {
		return "No pattern to suggest. " + unsavedSessions(report.Unsaved)
	} else if report.Sessions < report.MinSessions {
		return fmt.Sprintf("No pattern yet: a workflow must recur in %d sessions, and the last %s have %d with steps to compare. Reads, searches and basic commands such as ls do not count.",
			report.MinSessions, wording.Count(report.Days, "day"), report.Sessions)
	}
	return fmt.Sprintf("No pattern to suggest. A new one must recur in %d sessions and stand out from your other work, so a short history may show none.", report.MinSessions)
}

// Steps is a pattern's steps on one line.
func Steps(pattern *patterns.Pattern) string {
	return strings.Join(pattern.Steps, " → ")
}

func patternEntry(p *style.Page, pattern *patterns.Pattern, now time.Time) {
	p.Gap()
	p.Cells(style.Accent.Render(pattern.ID)+"  ", style.Cell{Text: Steps(pattern), Look: &style.Bold})
	indent := strings.Repeat(" ", len(pattern.ID)+2)
	if len(pattern.Occurrences) > 0 {
		p.Cells(indent, style.Text(figures(pattern, now)))
	}
	if kind := kindOf(pattern); kind != "" {
		p.Cells(indent, style.Dim(kind))
	}
	if status := statusText(pattern); status != "" {
		p.Cells(indent, style.Cell{Text: status, Look: patternStatus(pattern).Look})
	}
}

func figures(pattern *patterns.Pattern, now time.Time) string {
	success := onlyIf(pattern.SuccessRate != nil, "success "+percent(pattern.SuccessRate))
	return joinKnown(wording.Count(pattern.Sessions, "session"), "confidence "+percent(&pattern.Confidence), success, "last "+style.Ago(pattern.LastSeen, now))
}

func percent(rate *float64) string {
	if rate == nil {
		return ""
	}
	return fmt.Sprintf("%.0f%%", 100**rate)
}

// kindOf words the labels. An architecture is known only from the names of files, and says so.
func kindOf(pattern *patterns.Pattern) string {
	return joinKnown(pattern.Intent.Work(), string(pattern.Method), onlyIf(len(pattern.Architecture) > 0, "file names suggest "+wording.List(pattern.Architecture)))
}

// statusText says what has become of a pattern, or where to get a skill for it.
func statusText(pattern *patterns.Pattern) string {
	switch skill := pattern.Skill; {
	case pattern.Status == patterns.Covered && skill.RanUnder:
		return "covered by " + skill.Name + ", under which it mostly ran"
	case pattern.Status == patterns.Covered:
		return "probably covered by " + skill.Name + ", which names its commands"
	case pattern.Status == patterns.Rejected:
		return "rejected"
	case skill != nil && skill.SuccessRate != nil:
		return fmt.Sprintf("%s as %s: %s, %s success", pattern.Status, skill.Name, wording.Count(skill.Fires, "fire"), percent(skill.SuccessRate))
	case skill != nil:
		return fmt.Sprintf("%s as %s: %s so far", pattern.Status, skill.Name, wording.Count(skill.Fires, "fire"))
	case pattern.Catalogue != nil:
		return fmt.Sprintf("a catalogue has %s for this: %s", pattern.Catalogue.Name, pattern.Catalogue.Install)
	}
	return ""
}

func patternStatus(pattern *patterns.Pattern) style.Cell {
	return style.Looks[patterns.Status]{
		patterns.Fresh: &style.Accent, patterns.Suggested: &style.Accent, patterns.Accepted: &style.Good, patterns.Proven: &style.Good,
	}.Cell(pattern.Status)
}

// PatternTable has a row for each pattern.
func PatternTable(all []*patterns.Pattern) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "STEPS", Min: 40}, {Title: "SESSIONS", Right: true}, {Title: "CONFIDENCE", Right: true}, {Title: "INTENT", Drop: 1}, {Title: "STATUS"},
	}}
	for _, pattern := range all {
		confidence := onlyIf(len(pattern.Occurrences) > 0, percent(&pattern.Confidence))
		table.Add(style.Text(Steps(pattern)), Figure(pattern.Sessions), style.Text(confidence), style.Dim(string(pattern.Intent)), patternStatus(pattern))
	}
	return table
}

// PatternCard draws all that is known of a pattern but its occurrences.
func PatternCard(p *style.Page, pattern *patterns.Pattern, now time.Time) {
	p.Cells(style.Accent.Render(pattern.ID)+"  ", style.Cell{Text: Steps(pattern), Look: &style.Bold})
	facts := [][2]string{{"status", statusText(pattern)}, {"kind", kindOf(pattern)}}
	if len(pattern.Occurrences) > 0 {
		odds := "over 1,000 times as often as chance would give"
		if pattern.Lift <= 1000 {
			odds = fmt.Sprintf("%.3g times as often as chance would give", min(pattern.Lift, 999))
		}
		facts = append(facts, [2]string{"seen in", figures(pattern, now)}, [2]string{"occurs", odds})
	}
	Facts(p, facts)
}

// Occurrences has a row for each time that a pattern was gone through.
func Occurrences(p *style.Page, occurrences []patterns.Occurrence) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "WHEN"}, {Title: "SESSION"}, {Title: "AGENT", Drop: 2}, {Title: "PROJECT", Min: 12, Tail: true, Drop: 1}, {Title: "BETWEEN", Right: true, Drop: 3}, {Title: "OUTCOME"},
	}}
	for _, o := range occurrences {
		table.Add(style.Text(style.Stamp(o.Time)), style.Text(ShortID(o.Session)), style.Text(o.Agent), style.Dim(p.Path(o.Project)), style.Dim(strconv.Itoa(o.Between)), style.Outcome(o.Outcome))
	}
	return table
}

// PatternDetail draws a pattern with its newest occurrences.
func PatternDetail(p *style.Page, pattern *patterns.Pattern, now time.Time, limit int) {
	PatternCard(p, pattern, now)
	p.Gap()
	shown := First(pattern.Occurrences, limit)
	p.Table(Occurrences(p, shown))
	leftOut(p, "%d older; --limit 0 lists them.", len(pattern.Occurrences)-len(shown))
	if pattern.Status == patterns.Suggested {
		p.Next("st patterns accept "+pattern.ID, "previews it as a skill")
	}
}

// NewPatterns announces patterns at the foot of another report.
func NewPatterns(p *style.Page, news []*patterns.Pattern) {
	if len(news) == 0 {
		return
	}
	more := onlyIf(len(news) > 1, fmt.Sprintf(" (and %d more)", len(news)-1))
	p.Gap()
	p.Cells("", style.Cell{Text: "New pattern: ", Look: &style.Bold},
		style.Textf("%s, in %s%s. See ", Steps(news[0]), wording.Count(news[0].Sessions, "session"), more),
		style.Cell{Text: "st patterns", Look: &style.Accent}, style.Text("."))
}

// DraftBasis says from how many sessions' commands a skill was drafted.
func DraftBasis(p *style.Page, sessions int) {
	const uncompared = "The arguments could not be compared, as %s of this remains, and st stores none. Fill them in yourself."
	p.Gap()
	switch sessions {
	case 0:
		p.Styledf(style.Warn, uncompared, "no log")
	case 1:
		p.Styledf(style.Warn, uncompared, "only one log")
	default:
		p.Styledf(style.Faint, "Drafted from the commands of %s.", wording.Count(sessions, "session"))
	}
}
