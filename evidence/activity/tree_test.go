package activity

import (
	"fmt"
	"strings"
	"testing"

	"example.com/st/evidence"
)

func TestWhatStepsTellOfASession(t *testing.T) {
	step := func(at int, kind evidence.StepKind, tool string, output int64) evidence.Step {
		return evidence.Step{Kind: kind, Time: evidence.UnixMillisOf(minute(at)), Tool: tool, Tokens: evidence.Tokens{Output: output}}
	}
	work := []evidence.Step{step(0, evidence.StepTool, "Read", 0), step(1, evidence.StepTool, "Bash", 0), step(2, evidence.StepMessage, "", 7)}
	for name, c := range map[string]struct {
		stepLog evidence.StepLog
		want    string
	}{
		"a finished turn":   {evidence.StepLog{Steps: work, Size: 9, Turn: evidence.Success}, "success 7 Bash,Read, own Bash, false"},
		"an abandoned turn": {evidence.StepLog{Steps: work, Size: 9}, "unknown 7 Bash,Read, own Bash, false"},
		"a turn under way":  {evidence.StepLog{Steps: []evidence.Step{step(599, evidence.StepMessage, "", 1)}, Size: 9}, "running 1  own  false"},
		"steps never saved": {evidence.StepLog{}, "unknown 0  own  true"},
	} {
		fire := firedAt("x", 0, 0)
		fire.Tools = evidence.CountTool(nil, "Read", 1)
		log := sessionWith("s", fire)
		log.Understood, log.Cursor.Size, c.stepLog.Log = true, 9, log
		a := activityOf([]*evidence.Log{log})
		trees := a.Recent(minute(0))
		a.Complete(trees, []*evidence.StepLog{&c.stepLog})
		s := trees[0]
		if got := fmt.Sprintf("%s %d %s own %s %t", s.Status, s.Tokens.Output, toolNames(s.Tools), toolNames(s.OwnTools), s.StepsUnsaved); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func toolNames(counts []evidence.ToolCount) (names string) {
	for _, count := range counts {
		names += count.Tool + ","
	}
	return names
}

func TestWhichSessionAnIDMeans(t *testing.T) {
	labelled, subagent := sessionWith("abd"), sessionWith("abc")
	labelled.Label, subagent.Thread = "agent:main:pipeline", "f00"
	a := activityOf([]*evidence.Log{sessionWith("abc"), labelled, subagent})
	for id, want := range map[string]string{"abc": "abc", "f0": "abc", "pipeline": "abd", "ab": "several sessions", "zz": "no session"} {
		found, err := a.Identified(id)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && (len(found) != 1 || found[0].ID != want) {
			t.Errorf("%s: got %s, %v; want %s", id, outline(found), err, want)
		}
	}
}

func TestTotalsJudgeOnlyRunsThatSucceededOrFailed(t *testing.T) {
	aborted := firedAt("x", 20, 24)
	aborted.Outcome = evidence.Aborted
	a := activityOf([]*evidence.Log{sessionWith("s", firedAt("x", 0, 2), aborted)}, reportedAt("r", "x", 100))
	detail, err := a.Detail("x", minute(0))
	if err != nil {
		t.Fatal(err)
	}
	if detail.Executions != 3 || *detail.SuccessRate != 0.5 || *detail.MeanDurationMS != 180_000 || len(detail.Errors) != 1 {
		t.Errorf("got %+v", detail)
	}
}
