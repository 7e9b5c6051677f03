package view

import (
	"cmp"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/tui/style"
)

// RowVerdict draws a row's verdict, and what to check.
func RowVerdict(p *style.Page, row *runs.MatrixRow) {
	p.Cells("", style.Verdict(row.Verdict), style.Text(": "+cmp.Or(row.Advice, "Every source that is not n/a agrees that it was used.")))
}

// RowEvents draws the latest events that bear on a row of the matrix, and then the whole of their turns.
func RowEvents(p *style.Page, run *evidence.Run, outline *Outline, row *runs.MatrixRow) {
	turns := map[int]bool{}
	p.Gap()
	own := previewEvents(p, run, outline, func(line OutlineLine) bool {
		about := isAbout(line.Event, row)
		if about {
			turns[line.turn] = true
		}
		return about
	})
	if own == 0 {
		p.Styledf(style.Faint, "No event of the timeline names it.")
		return
	}
	p.Headingf("With what happened around them")
	previewEvents(p, run, outline, func(line OutlineLine) bool { return turns[line.turn] })
}

func isAbout(event *runs.Event, row *runs.MatrixRow) bool {
	switch {
	case event.Kind == runs.EventReflection:
		return row.Reflected == runs.Seen
	case event.File != "" && event.File == row.File:
		return true
	case row.Kind == runs.KindReference:
		return event.Skill == row.Skill && strings.HasSuffix("/"+event.File, "/"+row.Name)
	}
	return event.Skill == row.Skill && event.Kind != runs.EventRead && event.Kind != runs.EventReferenceRead && event.Kind != runs.EventTool
}

// previewEvents draws the last of the wanted events, and returns how many there are.
func previewEvents(p *style.Page, run *evidence.Run, outline *Outline, wanted func(OutlineLine) bool) int {
	const most = 60
	total := timeline(p, run, outline, most, wanted)
	if total > most {
		p.Styledf(style.Faint, "These are the last %d of %d events.", most, total)
	}
	return total
}

// RunPreview draws a run's answer and matrix, then its circumstances and the end of its timeline.
func RunPreview(p *style.Page, recording *runs.Recording, outline *Outline) {
	Answer(p, recording)
	p.Gap()
	Matrix(p, recording, false)
	RunContext(p, recording)
	previewEvents(p, &recording.Run, outline, everyEvent)
}
