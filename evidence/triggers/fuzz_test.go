package triggers

import (
	"strings"
	"testing"

	"example.com/st/evidence"
)

func FuzzParsePrompts(f *testing.F) {
	f.Add(`[{"query": "draft the notes", "should_trigger": true}, {"query": "hello", "should_trigger": false, "skill": "other"}]`)
	f.Add("{\"query\": \"a\", \"should_trigger\": true}\r\n\n{\"query\": \"b\", \"should_trigger\": false, \"skill\": \"notes\"}")
	f.Fuzz(func(t *testing.T, text string) {
		prompts, _ := ParsePrompts(text, &evidence.Skill{Name: "notes"})
		for _, prompt := range prompts {
			if strings.TrimSpace(prompt.Query) == "" {
				t.Errorf("an empty prompt would be paid for: %+v", prompt)
			}
		}
	})
}
