package lint

import (
	"strings"
	"testing"

	"example.com/st/evidence"
)

func linkTo(target, path, text string) File {
	link := file(path, text)
	link.Document.RealPath = target
	return link
}

func TestACopysFaultsAreReportedOnce(t *testing.T) {
	const original = "/r/skills/notes/SKILL.md"
	text := fenced(sound+"triggers: [notes]\n", "")
	report := run(Rules{Paths: []string{"/r"}},
		file("/r/.alpha/skills/notes/SKILL.md", text), linkTo(original, "/r/.beta/skills/notes/SKILL.md", text), file(original, text))
	if got := describe(t, report); got != "trigger-key warning 4" || report.Findings[0].File != original {
		t.Errorf("got %+v", report.Findings)
	}
	if report.Files[0].CopyOf != original || report.Files[1].CopyOf != original || report.Tokens["alpha"] != 10 {
		t.Errorf("the files are %+v, and the listings %v", report.Files, report.Tokens)
	}
	report = run(Rules{}, file("/r/.alpha/skills/team/notes/SKILL.md", text), file(original, text))
	if got := describe(t, report); got != "alpha wrong-layout error 1; trigger-key warning 4" {
		t.Errorf("a copy's own fault: got %q", got)
	}
}

func TestALinkToAnotherKindOfFile(t *testing.T) {
	link := linkTo("/r/README.md", "/r/.beta/skills/readme/SKILL.md", "# Our skills\n")
	link.Loaded[1].Obstacles = []evidence.Obstacle{{Cause: evidence.BadFrontmatter, Effect: evidence.Rejected, Evidence: "It has none.", Fix: "Add it."}}
	if f := run(Rules{Paths: []string{"/r"}}, link).Findings[0]; f.File != "/r/README.md" || !strings.HasPrefix(f.Fix, "If it is no skill, remove that link.") {
		t.Errorf("got %+v", f)
	}
}

func TestADeadLinkIsToldWhereItsSkillLies(t *testing.T) {
	dead := File{Path: "/r/.beta/skills/notes/SKILL.md", DeadLink: true, Obstacle: &evidence.Obstacle{Cause: evidence.WrongLayout, Effect: evidence.Rejected, Fix: "Mend it."}}
	first, second := file("/r/a/notes/SKILL.md", fenced(sound, "A.")), file("/r/b/notes/SKILL.md", fenced(sound, "B."))
	if fix := run(Rules{}, dead, first).Findings[0].Fix; !strings.Contains(fix, "lies in /r/a/notes.") {
		t.Errorf("with one skill of the name: %q", fix)
	}
	if fix := run(Rules{}, dead, first, second).Findings[0].Fix; fix != "Mend it." {
		t.Errorf("with two: %q", fix)
	}
}
