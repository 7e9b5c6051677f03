package triggers

import (
	"fmt"
	"strings"
	"testing"

	"example.com/st/evidence"
)

func TestOnlyAPersonsPromptsCount(t *testing.T) {
	skill := &evidence.Skill{Name: "notes", Path: "/r/notes/SKILL.md", RealPath: "/r/notes/SKILL.md", Project: "/r", Source: evidence.SourceProject}
	candidates := NewCandidates("", []*evidence.Skill{skill})
	drafts := []Prompt{{"Draft notes.", true, FromDescription}, {"What is 2 times 3?", false, FromEveryday}}
	saved, err := candidates.NewTest(skill, "", drafts).Save("")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, text string
		counted    int
		untested   string
	}{
		{"no file", "", 0, "`st test notes --save`"},
		{"drafts", saved, 0, "reword the drafts in triggers.json"},
		{"a reworded draft", strings.Replace(saved, "Draft notes.", "write up 2.0", 1), 1, "<nil>"},
		{"accepted drafts", strings.ReplaceAll(saved, `"draft"`, `"was"`), 2, "<nil>"},
	} {
		file, prompts := "", drafts
		if c.text != "" {
			file = "triggers.json"
			if prompts, err = ParsePrompts(c.text, skill); err != nil {
				t.Fatal(err)
			}
		}
		results, counted := &Results{Tests: []*Test{candidates.NewTest(skill, file, prompts)}}, 0
		results.DropGenerated()
		for _, test := range results.Tests {
			test.Conclude(nil, minute(1))
			counted += len(test.Prompts)
		}
		results.Judge(Thresholds{MaxFalse: new(1)})
		if counted != c.counted || results.Passed != (counted > 0) || len(results.Tests)+len(results.Skipped) != 1 || !strings.Contains(fmt.Sprint(results.Untested()), c.untested) {
			t.Errorf("%s: %d prompts count, with %+v and %v", c.name, counted, results, results.Untested())
		}
	}
}

func TestTheFirstFixIsForAFileOfTheProject(t *testing.T) {
	results := &Results{}
	for _, skill := range []*evidence.Skill{
		{Name: "installed", Source: evidence.SourcePlugin, Path: "/a", RealPath: "/a"},
		{Name: "mine", Source: evidence.SourceUser, Path: "/b", RealPath: "/b"},
		{Name: "linked", Source: evidence.SourceProject, Project: "/r", Path: "/r/c", RealPath: "/r/README.md"},
		{Name: "command", Source: evidence.SourceProject, Project: "/r", Path: "/r/a.md", RealPath: "/r/a.md"},
		{Name: "ours", Source: evidence.SourceProject, Project: "/r", Path: "/r/d/SKILL.md", RealPath: "/r/d/SKILL.md"},
	} {
		results.Tests = append(results.Tests, &Test{Skill: skill.Name, Subject: skill})
	}
	if results.DropGenerated(); !strings.Contains(results.FirstFix(), "st test ours --save") || results.Skipped[0].Fix != "" {
		t.Errorf("the first fix is %q, of %+v", results.FirstFix(), results.Skipped)
	}
}
