package probe

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

func TestBentDeclarations(t *testing.T) {
	for _, arguments := range []string{
		`{"event_type":"skill_reference_read","skill_name":"lint","data":{"reference_path":"rules.md"}}`,
		`{"event_type":"skill_reference_read","skill_name":"lint","data":"{\"reference_path\":\"rules.md\"}"}`,
		`{"reference_path":"rules.md","skill":"lint","event_type":"skill_reference_read","mood":7}`,
		`{"event_type":"skill_reference_read","skill_name":"lint","related_artifacts":["rules.md"]}`,
	} {
		if event, err := readDeclaration(readFields(arguments)); err != nil || event.Skill != "lint" || event.File != "rules.md" {
			t.Errorf("%s gave %+v, %v", arguments, event, err)
		}
	}
	for _, arguments := range []string{``, `[1]`, `{"event_type":"skill_use_started"}`, `{"event_type":"skill_reference_read"}`} {
		if _, err := readDeclaration(readFields(arguments)); err == nil {
			t.Errorf("%s was taken", arguments)
		}
	}
	event, _ := readReflection(readFields(`{"skills_used":[{"name":"lint","why":"x"},"none"],"skills_read":"ship","references_read":null}`))
	if r := event.Reflection; !slices.Equal(slices.Concat(r.SkillsUsed, r.SkillsRead, r.ReferencesRead), []string{"lint", "ship"}) {
		t.Errorf("%+v", r)
	}
}

func TestSloppyEventTypes(t *testing.T) {
	for kind, words := range map[runs.EventKind]string{
		runs.EventSkillStarted: "skill_use_started started Start skillUseStart begin", runs.EventSkillFinished: "finished skill_use_end Done. completed end",
		runs.EventReferenceRead: "read skill_reference_read reference", runs.EventRemark: "not_started step_completed unfinished recommend note",
	} {
		for word := range strings.FieldsSeq(words) {
			if event, err := readDeclaration(readFields(`{"event_type":"` + word + `","skill_name":["a","b"],"reference_path":"x.md"}`)); event.Kind != kind || event.Skill != "a, b" || err != nil {
				t.Errorf("%s is %s of %q: %v", word, event.Kind, event.Skill, err)
			}
		}
	}
}

func FuzzDeclarationsStayBounded(f *testing.F) {
	long := strings.Repeat("é", evidence.MaxTextBytes)
	f.Add(`{"event_type":"x","summary":"a` + long + `","data":{"steps":["` + long + `","` + long + `"]}}`)
	f.Fuzz(func(t *testing.T, arguments string) {
		event, _ := readDeclaration(readFields(arguments))
		texts := []string{event.Text, event.Skill, event.File}
		for _, detail := range event.Details {
			texts = append(texts, strings.Join(detail.Values, ""))
		}
		for _, text := range texts {
			if len(text) > evidence.MaxTextBytes || !utf8.ValidString(text) {
				t.Errorf("kept %d bytes: %.40q", len(text), text)
			}
		}
	})
}
