package needs

import (
	"slices"
	"testing"
)

func TestMentions(t *testing.T) {
	isName := func(name string) bool {
		return slices.Contains([]string{"rollback", "style-guide", "kit:review"}, name)
	}
	for _, c := range []struct {
		text         string
		script, want bool
	}{
		{text: "If it fails, invoke the rollback skill.", want: true},
		{text: "Then type `/rollback`.", want: true},
		{text: "Finish with $rollback.", want: true},
		{text: "Use the deploy and rollback skills.", want: true},
		{text: "Use the rollback and deploy skills.", want: true},
		{text: `Call Skill(skill="rollback").`, want: true},
		{text: "You have to invoke\nrollback first.", want: true},
		{text: "For a bad release use rollback.", want: true},
		{text: "Follow style-guide throughout.", want: true},
		{text: "kit:review comes next.", want: true},
		{text: "Read [this](../rollback/SKILL.md).", want: true},
		{text: "## Skills to use\n\n- `rollback`: when it fails", want: true},
		{text: "| Task | Skill |\n|---|---|\n| undo | `rollback` |", want: true},
		{text: "## Related skills\n\nUse `style-guide` for prose.", want: true},
		{text: `cat "$ROOT/skills/rollback/SKILL.md"`, script: true, want: true},
		{text: `echo "Run /rollback if this fails"`, script: true, want: true},

		{text: "A rollback is rarely needed."},
		{text: "This skill plans the rollback of a release."},
		{text: "If the skill fails, rollback."},
		{text: "Run `rollback --now`."},
		{text: "Use rollback plans that were tested."},
		{text: "Send POST /rollback to the server."},
		{text: "See https://example.com/skills/rollback/SKILL.md."},
		{text: "The code is in src/rollback and /rollback/old."},
		{text: "Edit rollback.md, rollbacks and pre-rollback."},
		{text: "Do not use the rollback skill."},
		{text: "Never run /rollback."},
		{text: "Our style-guide rules are strict."},
		{text: "## Related skills\n\n- `style-guide`"},
		{text: "```sh\necho $rollback\n```"},
		{text: "rm -r /rollback $rollback", script: true},
	} {
		if got := Mentions(c.text, c.script, isName); len(got) > 0 != c.want {
			t.Errorf("%q: got %v, want a mention: %v", c.text, got, c.want)
		}
	}
}
