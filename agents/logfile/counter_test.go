package logfile

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
)

func TestOwnCallsCountForNothing(t *testing.T) {
	// Each word is a message, and each letter a line of it: text, one of st's tools, or another tool.
	for script, want := range map[string]string{
		"t x t": "3 messages, 30 tokens, [{{} Bash 1}]", "s t": "1 messages, 10 tokens, []", "tst ss": "0 messages, 0 tokens, []",
		"sx xs sxs": "3 messages, 30 tokens, [{{} Bash 3}]", "x s x": "2 messages, 20 tokens, [{{} Bash 2}]",
	} {
		log, counter := &evidence.Log{Uses: make([]evidence.Use, 1)}, &Counter{}
		for i, lines := range strings.Fields(script) {
			id := evidence.MessageID(i + 1)
			for _, line := range lines {
				counter.Message(log, []int{0}, evidence.Message{ID: id, Tokens: evidence.Tokens{Input: 10}}, time.Time{})
				if tool := map[rune]string{'s': "mcp__st__skill_log_event", 'x': "Bash"}[line]; tool != "" {
					counter.Call(log, []int{0}, id, tool)
				}
			}
		}
		use := log.Uses[0]
		if got := fmt.Sprint(len(use.Messages), " messages, ", evidence.SumTokens(use.Messages).Total(), " tokens, ", use.Tools); got != want {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}
