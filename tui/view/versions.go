package view

import (
	"cmp"
	"fmt"

	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Versions draws a skill's record before and after each edit. One that was never edited gets one line, if any session listed it.
func Versions(p *style.Page, versions *diagnosis.Versions) {
	if len(versions.Periods) == 0 || versions.Trend == diagnosis.Unedited && versions.Periods[0].Sessions == 0 {
		return
	}
	p.Gap()
	if only := versions.Periods[0]; versions.Trend == diagnosis.Unedited {
		p.Textf("In %s, one version: %.2f fires by the model per session, in %s that listed it.", versions.Agent, only.PerSession, wording.Count(only.Sessions, "session"))
		return
	}
	p.Styledf(style.Heading, "%s in %s, by version", versions.Skill, versions.Agent)
	table := &style.Table{Columns: []style.Column{
		{Title: "VERSION"}, {Title: "SINCE"}, {Title: "SESSIONS", Right: true}, {Title: "BY MODEL", Right: true}, {Title: "PER SESSION", Right: true},
		{Title: "TYPED", Right: true, Drop: 2}, {Title: "DESCRIPTION", Min: 12, Drop: 1},
	}}
	for _, period := range versions.Periods {
		since, rate := orDash(!period.Since.IsZero(), style.Stamp(period.Since)), orDash(period.Sessions > 0, fmt.Sprintf("%.2f", period.PerSession))
		table.Add(style.Text(cmp.Or(period.Version[:min(7, len(period.Version))], "earlier")), since, Figure(period.Sessions), Figure(period.Fires), rate,
			Figure(period.Typed), style.Dim(fmt.Sprintf("%.60s", period.Description)))
	}
	p.Table(table)
	p.Textf("%s", versions.Verdict)
}
