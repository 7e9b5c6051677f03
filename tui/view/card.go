package view

import (
	"cmp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Sparkline is a cell of counts by day, which is empty if all are zero.
func Sparkline(counts []int) style.Cell {
	if cmp.Or(counts...) == 0 {
		return style.Cell{}
	}
	return style.Cell{Text: style.Spark(counts), Look: &style.Accent}
}

// SkillCard draws what a skill is, what it costs and when it was used.
func SkillCard(p *style.Page, health *health.Health, folder health.Folder) {
	SkillFacts(p, health, folder)
	p.Gap()
	calendar(p, folder, health.Now)
}

// SkillFacts draws the part of a card that needs no log.
func SkillFacts(p *style.Page, health *health.Health, folder health.Folder) {
	sum := folder.Sum()
	p.Cells("", style.Cell{Text: sum.Name, Look: &style.Heading}, style.Text("  "), style.Status(sum.Status))
	p.Styledf(style.Faint, "%s", cmp.Or(p.Path(sum.Path), "no file"))
	if sum.Description != "" {
		p.Textf("%s", ansi.Truncate(style.Line(sum.Description), 400, "…"))
	}
	for _, v := range folder {
		p.Gap()
		if len(health.Agents) > 1 {
			p.Cells("", style.Cell{Text: health.Coverage(v.Agent).Title + ": ", Look: &style.Bold}, style.Status(v.Status))
		}
		if v.Unseen() && v != folder[0] {
			continue
		}
		basis := cmp.Or(onlyIf(v.Inferred, "a guess"), "predicted")
		if v.Recorded {
			basis = "as last listed"
		}
		fact := func(label, format string, args ...any) {
			p.Cells(style.Dim(label).Padded(9), style.Textf(format, args...))
		}
		fact("Ctx", "%s tokens in every session, %s", style.Number(v.AlwaysTokens), basis)
		fact("On fire", "%s tokens", style.Number(v.BodyTokens))
		fact("Fires", "%d by the model%s, %d by you; %s", v.FiresByModel, onlyIf(v.FiresInferred > 0, " (inferred)"), v.FiresByUser, wording.Count(v.FailedCalls, "failed call"))
		if v.Inferred {
			fact("Work", "%s", wording.Count(v.Engaged, "message"))
		} else {
			fact("Work", "%s, %s tokens", wording.Count(v.Engaged, "message"), style.Number(v.Spent.Total()))
			fact("Listed", "in %s", ListedCounts(v.ListedCounts))
		}
		if v.UnknownBecause != "" {
			p.Cells(style.Warn.Render("? "), style.Text(v.UnknownBecause))
		}
		for _, obstacle := range v.Obstacles {
			notices(p, obstacle.Evidence)
		}
	}
}

// calendar draws fires by day, a column for each week, as many as fit up to half a year.
func calendar(p *style.Page, folder health.Folder, now time.Time) {
	const label, shades = 4, "·░▒▓█"
	weeks := 26
	if p.Width > 0 {
		weeks = max(1, min(weeks, (p.Width-label)/2))
	}
	weekday := (int(now.Weekday()) + 6) % 7
	counts := folder.FiresByDay(now, (weeks-1)*7+weekday+1)
	months := []rune(strings.Repeat(" ", label+2*weeks+3))
	for week := range weeks {
		if monday := now.AddDate(0, 0, 7*week+1-len(counts)); monday.Day() <= 7 {
			copy(months[label+2*week:], []rune(monday.Format("Jan")))
		}
	}
	p.Raw(style.Faint.Render(strings.TrimRight(string(months), " ")))
	for day, name := range []string{"Mon", "", "Wed", "", "Fri", "", "Sun"} {
		row := style.Dim(name).Padded(label)
		for i := day; i < len(counts); i += 7 {
			look := style.Accent
			if counts[i] == 0 {
				look = style.Faint
			}
			row += look.Render(string([]rune(shades)[min(counts[i], 4)])) + " "
		}
		p.Raw(row)
	}
	p.Styledf(style.Faint, "%sfires a day: ░ 1  ▒ 2  ▓ 3  █ more", strings.Repeat(" ", label))
}
