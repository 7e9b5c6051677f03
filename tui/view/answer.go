package view

import (
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// skillFinding is what a run shows of a skill, in the words that the answer has for it.
type skillFinding string

const (
	used skillFinding = "Used"
	// neverLoaded needs a source that would have seen the load.
	neverLoaded skillFinding = "Claimed but never loaded"
	notYet      skillFinding = "Claimed, and not loaded so far"
	unconfirmed skillFinding = "Claimed, and not confirmed"
	filesRead   skillFinding = "Files read from"
)

// findingOf is empty for a row that says nothing of the agent's work.
func findingOf(row *runs.MatrixRow, live bool) skillFinding {
	observed := row.Log == runs.Seen || row.Probe == runs.Seen
	claimed := row.Declared == runs.Seen || row.Declared == runs.Partial || row.Reflected == runs.Seen
	switch {
	case !row.Verdict.Judged() && row.Verdict != evidence.VerdictWorking:
		return ""
	case observed && row.Kind == runs.KindSkill:
		return used
	case observed:
		return filesRead
	case !claimed || row.Kind != runs.KindSkill:
		return ""
	case row.Log == runs.Partial || row.Probe == runs.Partial || row.Log != runs.Missing && row.Probe != runs.Missing:
		return unconfirmed
	case live:
		return notYet
	}
	return neverLoaded
}

// answerCells says which skills a run used, and which the model only claimed.
func answerCells(recording *runs.Recording) (cells []style.Cell) {
	const most = 8
	live, skills := recording.Result == evidence.VerdictRunning, map[skillFinding][]string{}
	for i := range recording.Matrix {
		found := findingOf(&recording.Matrix[i], live)
		skills[found] = append(skills[found], recording.Matrix[i].Skill)
	}
	skills[filesRead] = slices.DeleteFunc(skills[filesRead], func(name string) bool { return slices.Contains(skills[used], name) })
	switch {
	case len(skills[used]) > 0:
	case live:
		cells = append(cells, style.Cell{Text: "No use of a skill was seen so far.", Look: &style.Bold})
	case recording.Result == evidence.VerdictNoSkill:
		cells = append(cells, style.Cell{Text: "No skill was used.", Look: &style.Bold})
	default:
		cells = append(cells, style.Cell{Text: "No skill was seen to load.", Look: &style.Bold})
	}
	for _, found := range []skillFinding{used, neverLoaded, notYet, unconfirmed, filesRead} {
		if names := slices.Compact(slices.Sorted(slices.Values(skills[found]))); len(names) > 0 {
			look := style.Looks[skillFinding]{used: &style.Good, neverLoaded: &style.Bad, unconfirmed: &style.Warn}[found]
			list := strings.Join(names, ", ")
			if len(names) > most {
				list = wording.Some(names, most)
			}
			cells = append(cells, style.Cell{Text: onlyIf(len(cells) > 0, " ") + string(found) + ": ", Look: &style.Bold}, style.Cell{Text: list, Look: look}, style.Text("."))
		}
	}
	return cells
}

// Answer draws which skills a run used, and which the model only claimed.
func Answer(p *style.Page, recording *runs.Recording) { p.Cells("", answerCells(recording)...) }
