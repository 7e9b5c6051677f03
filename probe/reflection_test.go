package probe

import (
	"strings"
	"testing"

	"example.com/st/evidence"
)

func TestReflectionIn(t *testing.T) {
	for _, test := range []struct {
		calls        map[string]string
		answer, want string
	}{
		{map[string]string{evidence.ReflectionTool: `{"skills_used":["a"]}`}, `{"skills_used":["b"]}`, "a"},
		{map[string]string{evidence.EventTool: `{"skills_used":["a"]}`}, "", "none"},
		{nil, "Here:\n```json\n{\"skills_used\": [\"a\", \"b\"]}\n```", "a b"},
		{nil, `{"skills_used":[]}`, ""},
		{nil, `{"error":"no"}`, "none"},
		{nil, `} I used {a`, "none"},
		{nil, `{"skills_used":["a"}`, "none"},
	} {
		got := "none"
		if event, found := ReflectionIn(test.calls, test.answer); found {
			got = strings.Join(event.Reflection.SkillsUsed, " ")
		}
		if got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
