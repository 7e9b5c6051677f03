package view

import (
	"strings"

	"example.com/st/evidence/archive"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Export says what was written.
func Export(p *style.Page, export archive.Export) {
	p.Textf("Exported %s to %s.", carried(export.Counts), p.Path(export.File))
	Problems(p, export.Problems)
	p.Next("st import FILE", "merges it on another machine, where this one is the origin "+export.Origin)
}

// Imports says what each file has added.
func Imports(p *style.Page, files []archive.Import) {
	var none archive.Counts
	for _, file := range files {
		switch {
		case file.Added != none:
			p.Textf("%s: added or updated %s (origin %s).", p.Path(file.File), carried(file.Added), wording.Some(file.Origins, 3))
		case file.Error != "":
			p.Textf("%s: not imported.", p.Path(file.File))
		case file.Forgotten == none:
			p.Textf("%s: nothing new.", p.Path(file.File))
		}
		if file.Forgotten != none {
			p.Styledf(style.Warn, "%s: left out what you had st forget, from %s. --forgotten imports that too.", p.Path(file.File), carried(file.Forgotten))
		}
	}
}

func carried(counts archive.Counts) string {
	parts := counted([]tally{
		{counts.Logs, "log"}, {counts.Runs, "traced run"}, {counts.Reports, "self-report"}, {counts.JobExecutions, "cron run"}, {counts.MemoryChanges, "memory change"},
	})
	if len(parts) == 0 {
		return "an empty history"
	}
	return wording.List(parts)
}

// Origins has a row for each installation that there is history from.
func Origins(p *style.Page, origins []*archive.Origin) {
	table := &style.Table{Columns: []style.Column{
		{Title: "ORIGIN"}, {Title: "HOME", Min: 12}, {Title: "AGENTS", Min: 6, Drop: 2}, {Title: "SESSIONS", Right: true}, {Title: "RUNS", Right: true, Drop: 1},
		{Title: "FIRST", Drop: 3}, {Title: "LAST"},
	}}
	for _, o := range origins {
		table.Add(style.Cell{Text: o.Origin + onlyIf(o.Local, " (local)"), Look: &style.Accent}, style.Text(o.Home), style.Text(strings.Join(o.Agents, ", ")),
			Figure(o.Sessions), Figure(o.Runs), orDash(!o.First.IsZero(), style.Stamp(o.First)), orDash(!o.Last.IsZero(), style.Stamp(o.Last)))
	}
	p.Table(table)
	p.Gap()
	if len(origins) > 1 {
		p.Next("st scan --origin "+origins[1].Origin, "counts that machine's use alone")
	} else {
		p.Next("st import FILE", "adds what `st export` wrote on another machine")
	}
}
