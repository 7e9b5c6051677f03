package logfile

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
)

func TestSpan(t *testing.T) {
	// In a script, "m" is a line of message m with one tool call, "m+A" says that m loaded A, "." ends the turn
	// and "!" notes a failure. Each use is given as its name, messages, calls and outcome.
	for name, c := range map[string]struct{ script, want string }{
		"from after the load to the turn's end": {"a a+A b c . d", "A:2:2:success"},
		"an open turn has no outcome":           {"a+A b", "A:1:1:"},
		"the rest of the loader is not counted": {"a+A a b", "A:1:1:"},
		"through the next skill's loader":       {"a+A b b+B c", "A:1:1:success B:1:1:"},
		"also when its rest follows the load":   {"a+A b+B b c", "A:1:1:success B:1:1:"},
		"skills of one message share it":        {"a+A a+B b", "A:1:1: B:1:1:"},
		"unknown loaders share nothing":         {"+A +B b", "A:0:0:success B:1:1:"},
		"two lines of a message count once":     {"a+A b b", "A:1:2:"},
		"a failure stands, and the span too":    {"a+A b ! c .", "A:2:2:failed"},
	} {
		var span Span
		log := &evidence.Log{}
		for word := range strings.FieldsSeq(c.script) {
			switch message, skill, loads := strings.Cut(word, "+"); {
			case word == ".":
				span.EndTurn(log, evidence.Success)
			case word == "!":
				span.SetOutcome(log, evidence.Failed)
			case loads:
				span.Load(log, evidence.Use{Name: skill}, MessageID(message))
			default:
				span.Message(log, evidence.Message{ID: MessageID(message)}, time.Time{})
				span.Tool(log, MessageID(message), "Bash")
			}
		}
		var got []string
		for _, use := range log.Uses {
			calls := 0
			for _, tool := range use.Tools {
				calls += tool.Count
			}
			got = append(got, fmt.Sprintf("%s:%d:%d:%s", use.Name, len(use.Messages), calls, use.Outcome))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
