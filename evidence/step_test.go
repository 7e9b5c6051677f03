package evidence

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
)

func TestPrivatePartsAreNeverEncoded(t *testing.T) {
	const word = "hunter2"
	command := Command{Name: "go test", Args: []string{word}, Dir: word}
	step := Step{Kind: StepTool, Commands: []Command{command}, Private: Private{word, word, word, word, []Command{{Name: word}}, []string{word}}}
	for _, marshal := range []func(any) ([]byte, error){cbor.Marshal, json.Marshal} {
		if data, err := marshal(step); err != nil || strings.Contains(string(data), word) || !strings.Contains(string(data), "go test") {
			t.Errorf("encoded as %q, %v", data, err)
		}
	}
}

func TestOutcomeOfEachCommand(t *testing.T) {
	vet, test, piped := Command{Name: "go vet", Decides: true}, Command{Name: "go test", Decides: true}, Command{Name: "go test"}
	for _, c := range []struct {
		line    string
		parsed  []Command
		outcome Outcome
		want    string
	}{
		{"go test", []Command{test}, Failed, "go test=failed;"},
		{"go vet && go test", []Command{vet, test}, Success, "go vet=success;go test=success;"},
		{"go vet && go test", []Command{vet, test}, Failed, "go vet=;go test=;"},
		{"go test | tail", []Command{piped, {Name: "tail", Decides: true}}, Success, "go test=;tail=success;"},
		{"nosuch && go test", []Command{{Name: "nosuch", Decides: true}, test}, Failed, "go test=;"},
	} {
		var got strings.Builder
		step := Step{Outcome: c.outcome, Private: Private{Parsed: c.parsed, Output: "nosuch: command not found"}}
		for _, command := range step.Public().Public().Commands {
			fmt.Fprintf(&got, "%s=%s;", command.Name, command.Outcome)
		}
		if got.String() != c.want {
			t.Errorf("%s, %s: got %s, want %s", c.line, c.outcome, &got, c.want)
		}
	}
}

func toolSteps(ids string) (steps []Step) {
	for _, id := range ids {
		steps = append(steps, Step{Kind: StepTool, ID: string(id)})
	}
	return steps
}

func idsOf(stepLog *StepLog) (ids string) {
	for i := range stepLog.Steps {
		ids += stepLog.Steps[i].ID
	}
	return ids
}

func TestWhichOldStepsAreKept(t *testing.T) {
	for name, c := range map[string]struct {
		parser int
		size   int64
		want   string
	}{
		"the log was cut":              {1, 5, "abc"},
		"a new parser":                 {2, 10, "bc"},
		"a new parser, of a log cut":   {2, 5, "abc"},
		"the log was replaced by more": {1, 20, "abc"},
	} {
		fresh := &StepLog{Steps: toolSteps("bc"), Parser: c.parser, Size: c.size}
		if fresh.KeepMissing(&StepLog{Steps: toolSteps("ab"), Parser: 1, Size: 10}); idsOf(fresh) != c.want {
			t.Errorf("%s: got %s, want %s", name, idsOf(fresh), c.want)
		}
	}
}

func TestACopiedStepStaysInTheOriginalWithItsLargestUsage(t *testing.T) {
	original := &StepLog{Log: &Log{Started: time.Unix(1, 0)}, Steps: toolSteps("a")}
	fork := &StepLog{Log: &Log{Started: time.Unix(1, 0), Fork: true}, Steps: toolSteps("ab")}
	for i, stepLog := range []*StepLog{original, original, fork} {
		stepLog.Add(Step{Kind: StepMessage, ID: "m", Tokens: Tokens{Output: int64(i)}})
	}
	DropCopies([]*StepLog{fork, original})
	if idsOf(original) != "am" || idsOf(fork) != "b" || original.Steps[1].Tokens.Output != 2 {
		t.Errorf("the original has %+v, and the fork %+v", original.Steps, fork.Steps)
	}
}

func TestWhichSessionsLackSteps(t *testing.T) {
	stepLog := func(thread string, saved int64) *StepLog {
		return &StepLog{Size: saved, Log: &Log{Session: "s", Thread: thread, Understood: true, Cursor: Cursor{Size: 10}}}
	}
	for name, c := range map[string]struct {
		stepLogs []*StepLog
		want     int
	}{
		"saved":                {[]*StepLog{stepLog("", 10)}, 0},
		"saved in part":        {[]*StepLog{stepLog("", 5)}, 1},
		"saved from a copy":    {[]*StepLog{stepLog("", 0), stepLog("", 10), stepLog("", 0)}, 0},
		"two subagents lack":   {[]*StepLog{stepLog("", 10), stepLog("1", 0), stepLog("2", 0)}, 1},
		"a log that was empty": {[]*StepLog{{Log: &Log{Cursor: Cursor{Size: 10}}}}, 0},
	} {
		unsaved := UnsavedSteps{}
		for _, stepLog := range c.stepLogs {
			unsaved.Add(stepLog)
		}
		if got := unsaved.Sessions(); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
