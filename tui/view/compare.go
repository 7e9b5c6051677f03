package view

import (
	"example.com/st/evidence/runs/compare"
	"example.com/st/tui/style"
)

// Comparison draws runs side by side, a lettered column each.
func Comparison(p *style.Page, c *compare.Comparison) {
	runs := &style.Table{Columns: []style.Column{
		{}, {Title: "RUN"}, {Title: "STARTED", Drop: 2}, {Title: "MODE"}, {Title: "RESULT"}, {Title: "MODEL", Min: 10, Drop: 1}, {Title: "NOTE", Min: 10},
	}}
	files := &style.Table{Columns: []style.Column{{Title: "SKILL", Min: 14}, {Title: "FILE", Min: 14, Tail: true}}}
	letters := map[string]string{}
	for i, run := range c.Runs {
		letters[run.ID] = string(rune('A' + i))
		runs.Add(style.Cell{Text: letters[run.ID], Look: &style.Bold}, style.Text(run.ID), style.Text(style.Stamp(run.Started)),
			style.Text(string(run.Mode)), style.Verdict(run.Result), style.Text(run.Model), style.Text(run.Note))
		files.Columns = append(files.Columns, style.Column{Title: letters[run.ID]})
	}
	p.Table(runs)
	p.Gap()

	files.Columns = append(files.Columns, style.Column{})
	looks := style.Looks[compare.Usage]{compare.Claimed: &style.Warn, compare.Unused: &style.Faint, compare.Unseen: &style.Faint}
	for _, row := range c.Rows {
		cells := []style.Cell{style.Text(row.Skill), style.Text(row.Name)}
		for _, usage := range row.Usage {
			cells = append(cells, style.Cell{Text: string(usage), Look: looks[usage]})
		}
		result := style.Cell{Text: row.Result, Look: &style.Warn}
		if row.Result == "aligned" {
			result.Look = &style.Good
		}
		files.Add(append(cells, result)...)
	}
	p.Table(files)
	if len(c.Rows) == 0 {
		p.Textf("None of these runs shows a skill in use.")
	}

	p.Gap()
	for _, caveat := range c.Caveats {
		p.Styledf(style.Warn, "%s", caveat)
	}
	if len(c.Edits) == 0 {
		p.Textf("No change to an instruction file is on record between them.")
	}
	for _, edit := range c.Edits {
		p.Headingf("%s: %s between %s and %s", p.Path(edit.Path), edit.Kind, letters[edit.From], letters[edit.To])
		Diff(p, edit.Diff)
	}
}
