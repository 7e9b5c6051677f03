package compare

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

func recording(n int, log evidence.LogState, rows ...runs.MatrixRow) *runs.Recording {
	return &runs.Recording{Run: evidence.Run{ID: fmt.Sprint("r", n), Agent: "a", Started: time.Unix(int64(n), 0), Log: log}, Matrix: rows}
}

func TestUsageBesideARunThatUsedTheSkill(t *testing.T) {
	used := runs.MatrixRow{Skill: "s", Kind: runs.KindSkill, Log: runs.Seen, Verdict: evidence.VerdictPass}
	claimed := runs.MatrixRow{Skill: "s", Kind: runs.KindSkill, Declared: runs.Seen, Verdict: evidence.VerdictWarning}
	unverified := runs.MatrixRow{Skill: "s", Kind: runs.KindSkill, Declared: runs.Seen, Verdict: evidence.VerdictUnverified}
	swept := runs.MatrixRow{Skill: "s", Kind: runs.KindSkill, Probe: runs.Seen, Verdict: evidence.VerdictDiscovered}
	for i, c := range []struct {
		second *runs.Recording
		want   string
	}{
		{recording(2, evidence.LogUnderstood, used), "[used used] aligned true"},
		{recording(2, evidence.LogUnderstood), "[used unused] different false"},
		{recording(2, evidence.LogUnderstood, swept), "[used unused] different false"},
		{recording(2, evidence.LogUnderstood, claimed), "[used claimed] different false"},
		{recording(2, evidence.LogAbsent), "[used n/a] unknown false"},
		{recording(2, evidence.LogAbsent, unverified), "[used n/a] unknown false"},
	} {
		comparison := Runs([]*runs.Recording{c.second, recording(1, evidence.LogUnderstood, used)}, nil)
		if got := fmt.Sprintf("%v %s %t", comparison.Rows[0].Usage, comparison.Rows[0].Result, comparison.Aligned); got != c.want {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
}

func TestAClaimIsNotAlignedWithNoUse(t *testing.T) {
	claimed := runs.MatrixRow{Skill: "s", Kind: runs.KindSkill, Declared: runs.Seen, Verdict: evidence.VerdictWarning}
	for want, other := range map[string]*runs.Recording{
		"different": recording(2, evidence.LogUnderstood), "aligned": recording(2, evidence.LogUnderstood, claimed), "unknown": recording(2, evidence.LogAbsent),
	} {
		if row := Runs([]*runs.Recording{recording(1, evidence.LogUnderstood, claimed), other}, nil).Rows[0]; row.Result != want {
			t.Errorf("%v is %s, want %s", row.Usage, row.Result, want)
		}
	}
}

func TestInstructionEdits(t *testing.T) {
	for agent, want := range map[string]string{"a": "edited.md edited, new.md added, old.md removed", "b": "edited.md edited"} {
		first, second := recording(1, ""), recording(2, "")
		first.Snapshot = &runs.Snapshot{Top: "/p", Files: []runs.InstructionFile{{Path: "/p/same.md", Hash: "1"}, {Path: "/p/edited.md", Hash: "1"}, {Path: "/p/old.md", Hash: "1"}}}
		second.Snapshot = &runs.Snapshot{Top: "/w", Files: []runs.InstructionFile{{Path: "/w/same.md", Hash: "1"}, {Path: "/w/edited.md", Hash: "2"}, {Path: "/w/new.md", Hash: "1"}}}
		second.Agent = agent
		comparison := Runs([]*runs.Recording{first, second}, runs.Contents{"1": "before\n", "2": "after\n"})
		var edits []string
		for _, edit := range comparison.Edits {
			edits = append(edits, edit.Path+" "+edit.Kind)
		}
		if got := strings.Join(edits, ", "); got != want || !strings.Contains(comparison.Edits[0].Diff, "-before\n+after\n") {
			t.Errorf("with agent %s: got %+v, want %s", agent, comparison.Edits, want)
		}
		if warned := slices.Contains(comparison.Caveats, "The runs had different agents: a, b."); warned != (agent == "b") {
			t.Errorf("with agent %s, the caveats are %q", agent, comparison.Caveats)
		}
	}
}

func TestLatestFinishedRunOfEachMode(t *testing.T) {
	all := []*evidence.Run{
		{Project: "/p", Mode: evidence.ModeFull, Result: evidence.VerdictRunning}, {Project: "/q", Mode: evidence.ModeFull},
		{Project: "/p", Mode: evidence.ModeFull}, {Project: "/p", Mode: evidence.ModePassive}, {Project: "/p", Mode: evidence.ModeFull},
	}
	if got := LatestByMode(all, "/p"); !slices.Equal(got, all[2:4]) {
		t.Errorf("got %v", got)
	}
}
