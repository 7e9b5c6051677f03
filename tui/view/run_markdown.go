package view

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/st/evidence"
	"example.com/st/tui/style"
)

// RunMarkdown is a run to share. Only with full does it hold the note and the model's own words.
func RunMarkdown(recording *evidence.Recording, home string, full bool) string {
	run, p := &recording.Run, &style.Page{Home: home}
	md := &markdown{home: home}
	line, row, table := md.line, md.row, md.table

	line("# Run %s: %s\n", run.ID, string(run.Result))
	line("- %s", runLine(run))
	line("- %s", joinKnown(run.Started.UTC().Format("2006-01-02 15:04 UTC"), "project "+filepath.Base(run.Project), observersLine(run)))
	if full && run.Note != "" {
		line("- Note: %s", run.Note)
	}
	if checks := checksLine(recording.Timeline); checks != "" {
		line("- Checks: %s", checks)
	}
	for _, notice := range recording.Notices {
		line("\n> %s", notice)
	}

	line("\n## Matrix\n")
	rows, folded := FoldMatrix(recording.Matrix, full)
	if len(rows) == 0 {
		line("No use of a skill was seen.")
	} else {
		table("Skill", "File", "Probe", "Log", "Declared", "Reflected", "Verdict")
	}
	for _, r := range rows {
		row(r.Skill, r.Name, string(r.Probe), string(r.Log), string(r.Declared), string(r.Reflected), string(r.Verdict))
	}
	if folded != "" {
		line("\n%s", folded)
	}
	for _, doubt := range doubts(rows) {
		line("\n**%s**: %s", doubt.subject, doubt.advice)
	}

	for i := 0; full && i < len(recording.Reflections); i++ {
		line("\n## Reflection\n")
		for _, detail := range reflectionDetails(&recording.Reflections[i]) {
			line("- %s: %s", detailName(detail), strings.Join(detail.Values, "; "))
		}
	}

	line("\n## Timeline\n")
	table("After", "Source", "Event", "What", "Outcome")
	for i := range recording.Timeline {
		event := &recording.Timeline[i]
		name, what := describeEvent(p, run, event, full)
		for j := 0; full && j < len(event.Details); j++ {
			what = joinKnown(what, detailName(event.Details[j])+": "+strings.Join(event.Details[j].Values, "; "))
		}
		row(fmt.Sprintf("%.1f s", event.Time.Sub(run.Started).Seconds()), string(event.Source), name, what, eventOutcome(event).Text)
	}
	if !full {
		line("\nThe note and the model's own words are left out; `st show --markdown --full` adds them.")
	}
	return md.String()
}

// markdownWords keeps untrusted text on one line, and from becoming markup or a link.
func markdownWords(text string) string {
	var escaped strings.Builder
	text = style.Line(text)
	for i, r := range text {
		inWord := r == '_' && i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1])
		switch {
		case r == '<':
			escaped.WriteString("&lt;")
			continue
		case !inWord && strings.ContainsRune("\\`*_[]>|&~#$@", r), strings.HasPrefix(text[i:], "://"):
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func isAlphanumeric(b byte) bool { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' }
