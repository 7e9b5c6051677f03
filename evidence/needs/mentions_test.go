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
		{text: "Never release without running /rollback.", want: true},
		{text: "Do not invoke the rollback skill until the tests have failed.", want: true},
		{text: "Don't forget to invoke the rollback skill.", want: true},
		{text: "Do not use git-revert, use the rollback skill.", want: true},
		{text: "If you do not use git, /rollback does it.", want: true},
		{text: "Do NOT invoke other-skill. Invoke kit:review.", want: true},
		{text: "Write `<!--` first.\nThen use the rollback skill. -->", want: true},
		{text: "<!-- a --> Use the rollback skill. <!-- b -->", want: true},
		{text: `echo "Step # 2: run /rollback"`, script: true, want: true},
		{text: "cat <<'END'\n# Use the rollback skill\nEND", script: true, want: true},

		{text: "Do NOT invoke kit:review."},
		{text: "Do **NOT** invoke the `rollback` skill."},
		{text: "Do NOT invoke other-skill, kit:review, or any other skill."},
		{text: "Do not use the other-skill skill or the rollback skill."},
		{text: "Never run /deploy or /rollback."},
		{text: "You shouldn't automatically invoke the rollback skill."},
		{text: "Do not, under any circumstances, call or load kit:review."},
		{text: "You must not call Skill(rollback)."},
		{text: "Finish without running /rollback."},
		{text: "<!--\nUse the rollback skill.\n-->"},
		{text: "# Reads skills/rollback/SKILL.md", script: true},
		{text: "cat <<END\nhi\nEND\nexit 0 # was kit:review", script: true},
		{text: "\t// run /rollback", script: true},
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

func TestCommentsKeepTheLineNumbers(t *testing.T) {
	for text, script := range map[string]bool{"a\n<!-- b\nc -->\nkit:review": false, "# a\nb # c\n// d # e\necho kit:review": true} {
		if got := Mentions(text, script, func(name string) bool { return name == "kit:review" }); len(got) != 1 || got[0].Line != 4 {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
