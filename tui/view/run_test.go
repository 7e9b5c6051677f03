package view

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/schedule"
	"example.com/st/tui/style"
)

func TestTheAnswerSaysNoMoreThanTheMatrixShows(t *testing.T) {
	row := func(skill string, log, declared runs.Cell, verdict evidence.Verdict) runs.MatrixRow {
		return runs.MatrixRow{Skill: skill, Kind: runs.KindSkill, Probe: runs.NotApplicable, Log: log, Declared: declared, Verdict: verdict}
	}
	loaded, claimed := row("a", runs.Seen, runs.Missing, evidence.VerdictWarning), row("c", runs.Missing, runs.Seen, evidence.VerdictError)
	reference := runs.MatrixRow{Skill: "a", Kind: runs.KindReference, Probe: runs.Seen, Verdict: evidence.VerdictPass}
	stray := runs.MatrixRow{Skill: "z", Kind: runs.KindSkill, Probe: runs.Seen, Log: runs.Missing, Verdict: evidence.VerdictUnattributed}
	for _, c := range []struct {
		result evidence.Verdict
		matrix []runs.MatrixRow
		want   string
	}{
		{evidence.VerdictError, []runs.MatrixRow{row("b", runs.Seen, runs.Seen, evidence.VerdictPass), loaded, reference, claimed}, "Used: a, b. Claimed but never loaded: c."},
		{evidence.VerdictNoSkill, []runs.MatrixRow{stray}, "No skill was used."},
		{evidence.VerdictUnverified, nil, "No skill was seen to load."},
		{evidence.VerdictPass, []runs.MatrixRow{reference}, "No skill was seen to load. Files read from: a."},
		{evidence.VerdictUnverified, []runs.MatrixRow{row("c", runs.NotApplicable, runs.Seen, evidence.VerdictUnverified)}, "No skill was seen to load. Claimed, and not confirmed: c."},
		{evidence.VerdictWarning, []runs.MatrixRow{loaded, row("c", runs.Partial, runs.Seen, evidence.VerdictWarning)}, "Used: a. Claimed, and not confirmed: c."},
		{evidence.VerdictRunning, []runs.MatrixRow{row("a", runs.Seen, runs.Partial, evidence.VerdictWorking), claimed}, "Used: a. Claimed, and not loaded so far: c."},
	} {
		var p style.Page
		if Answer(&p, &runs.Recording{Run: evidence.Run{Result: c.result}, Matrix: c.matrix}); ansi.Strip(p.Lines[0]) != c.want {
			t.Errorf("got %q, want %q", ansi.Strip(p.Lines[0]), c.want)
		}
	}
}

func TestSubagentsThatOverlapAreNestedApart(t *testing.T) {
	var events []runs.Event
	for _, thread := range []string{"", "a", "b", "", "a", "b", "a", "c"} {
		events = append(events, runs.Event{Kind: runs.EventPrompt, Thread: thread})
	}
	events[3].Kind = runs.EventTool
	outline, got := NewOutline(events), ""
	for i, line := range outline.Lines {
		if got += "," + line.guide + line.Event.Thread; outline.Turn(i) != "Turn 1" {
			t.Errorf("line %d is in %q", i, outline.Turn(i))
		}
	}
	if want := ",,┌ a,│ a,└ a,┌ b,└ b,,╶ c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANightsPauseLeavesTheLanesReadable(t *testing.T) {
	var events []runs.Event
	for _, second := range []int64{0, 2, 4, 40_000, 40_002, 40_004} {
		events = append(events, runs.Event{Time: time.Unix(second, 0), Source: runs.FromLog, Kind: runs.EventFire})
	}
	p := style.Page{Width: 100}
	NewLanes(events).Draw(&p, -1)
	if axis, log := ansi.Strip(p.Lines[0]), ansi.Strip(p.Lines[2]); strings.Count(log, "◆") != len(events) || !strings.Contains(log, "◆─┆─◆") || !strings.HasSuffix(axis, "11h06m") {
		t.Errorf("got\n%s\n%s", axis, log)
	}
}

func TestAFailureKeepsItsColourBeforeASuccessAndUnderTheCursor(t *testing.T) {
	job := &schedule.JobRow{Executions: make([]schedule.ExecutionRow, 2)}
	job.Executions[0].Status, job.Executions[1].Status = evidence.Success, evidence.Failed
	table := Jobs([]*schedule.JobRow{job})
	row := table.Fit(0).Row(table.Rows[0])
	for _, line := range []string{row, style.Selected(row)} {
		if !strings.Contains(line, style.Bad.Render("✗")) || !strings.Contains(line, style.Good.Render("✓")) {
			t.Errorf("got %q", line)
		}
	}
}
