package view

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/st/evidence/runs"
	"example.com/st/tui/style"
)

// RunMarkdown is a run to share. Only with full does it hold the note and the model's own words.
func RunMarkdown(recording *runs.Recording, home string, full bool) string {
	run := &recording.Run
	md := &markdown{home: home}

	md.line("# Run %s: %s\n", run.ID, style.Verdict(run.Result).Text)
	md.line("%s\n", strings.Join(textsOf(answerCells(recording), func(c style.Cell) string { return c.Text }), ""))
	md.line("- %s", runLine(run))
	md.line("- %s", joinKnown(run.Started.UTC().Format("2006-01-02 15:04 UTC"), "project "+filepath.Base(run.Project), observersLine(run)))
	if full && run.Note != "" {
		md.line("- Note: %s", run.Note)
	}
	if checks := checksLine(recording.Timeline); checks != "" {
		md.line("- Checks: %s", checks)
	}
	for _, notice := range recording.Notices {
		md.line("\n> %s", notice)
	}

	markdownMatrix(md, recording.Matrix, full)
	if full {
		markdownReflections(md, recording.Reflections)
	}
	markdownTimeline(md, recording, full)
	if !full {
		md.line("\nThe note and the model's own words are left out; `st show --markdown --full` adds them.")
	}
	return md.String()
}

func markdownMatrix(md *markdown, matrix []runs.MatrixRow, full bool) {
	md.line("\n## Matrix\n")
	rows, folded := FoldMatrix(matrix, full)
	if len(rows) == 0 {
		md.line("No use of a skill was seen.")
	} else {
		md.table("Skill", "File", "Probe", "Log", "Declared", "Reflected", "Verdict")
	}
	for _, r := range rows {
		md.row(r.Skill, r.Name, string(r.Probe), string(r.Log), string(r.Declared), string(r.Reflected), style.Verdict(r.Verdict).Text)
	}
	if folded != "" {
		md.line("\n%s", folded)
	}
	for _, doubt := range groupAdvice(rows) {
		md.line("\n**%s**: %s", doubt.subject, doubt.advice)
	}
}

func markdownReflections(md *markdown, reflections []runs.Reflection) {
	for i := range reflections {
		md.line("\n## Reflection\n")
		for _, detail := range reflectionDetails(&reflections[i]) {
			md.line("- %s: %s", detailName(detail), strings.Join(detail.Values, "; "))
		}
	}
}

func markdownTimeline(md *markdown, recording *runs.Recording, full bool) {
	run, p := &recording.Run, &style.Page{Home: md.home}
	md.line("\n## Timeline\n")
	md.table("After", "Source", "Event", "What", "Outcome")
	for i := range recording.Timeline {
		event := &recording.Timeline[i]
		name, what := describeEvent(p, run, event, full)
		what = joinKnown(what, onlyIf(event.Thread != "", "in a subagent"))
		if full {
			for _, detail := range event.Details {
				what = joinKnown(what, detailName(detail)+": "+strings.Join(detail.Values, "; "))
			}
		}
		md.row(fmt.Sprintf("%.1f s", event.Time.Sub(run.Started).Seconds()), string(event.Source), name, what, eventOutcome(event).Text)
	}
}
