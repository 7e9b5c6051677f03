package patterns

import (
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

func TestCoveringSkillNamesTheCommands(t *testing.T) {
	const commands = "```sh\nmake test\ngit add -A\ngit commit\n```\n"
	long := strings.Repeat("Some more words on the subject.\n", briefBody/20)
	for name, c := range map[string]struct {
		description, body string
		want              bool
	}{
		"brief, with the commands":          {"Wraps up a change.", commands, true},
		"long, and described as doing this": {"Runs make test, then git add and git commit.", long + commands, true},
		"long, with them in passing":        {"Writes manual pages.", long + commands, false},
		"only the same words":               {"Add hooks that block git operations, such as a commit.", "Make it executable, and test it.", false},
		"only one of the commands":          {"Words a git commit message.", "Make it short. Add the test plan.", false},
	} {
		skill := &health.SkillHealth{Skill: evidence.Skill{Name: "a", Description: c.description, Path: "/a/SKILL.md"}}
		installed := NewInstalledSkills([]*health.SkillHealth{skill}, map[string]string{skill.Path: c.body}, map[string]bool{skill.Path: true})
		got := installed.Covering(&Pattern{Steps: []string{"edit *.md", "make test", "git add", "git commit"}})
		if (got != nil) != c.want || got != nil && got.RanUnder {
			t.Errorf("%s: covered by %+v", name, got)
		}
	}
}
