package view

import (
	"cmp"
	"strings"

	"example.com/st/evidence/doctor"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Doctor draws what `st doctor` found, with the paths of each check if verbose.
func Doctor(p *style.Page, report *doctor.Report, verbose bool) {
	const results, names = 9, 14
	indent := strings.Repeat(" ", 2+results+names)
	looks := style.Looks[doctor.Result]{doctor.OK: &style.Good, doctor.Warning: &style.Warn, doctor.Failed: &style.Bad}
	for i, check := range report.Checks {
		if i == 0 || check.Agent != report.Checks[i-1].Agent {
			p.Headingf("%s", cmp.Or(check.Agent, "st"))
		}
		lead := "  " + looks.Cell(check.Result).Padded(results) + style.Text(check.Name).Padded(names)
		for line := range strings.SplitSeq(check.Detail, "\n") {
			p.Cells(lead, style.Text(p.Path(line)))
			lead = indent
		}
		if check.Fix != "" {
			p.Cells(indent, style.Cell{Text: check.Fix, Look: &style.Accent})
		}
		for _, path := range check.Paths {
			if verbose {
				p.Cells(indent, style.Dim(p.Path(path)))
			}
		}
	}
	p.Gap()
	p.Textf("%s: %d failed, %s.", wording.Count(len(report.Checks), "check"), report.Count(doctor.Failed), wording.Count(report.Count(doctor.Warning), "warning"))
}
