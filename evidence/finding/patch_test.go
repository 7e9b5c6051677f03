package finding

import (
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/skilldoc"
)

func TestNewPatch(t *testing.T) {
	for _, test := range []struct {
		path                string
		source              evidence.Source
		apply, header, adds string
	}{
		{"/work/a/SKILL.md", evidence.SourceProject, "patch -p1", "--- a/a/SKILL.md\n", "+new\r\n"},
		{"/home/a/SKILL.md", evidence.SourceUser, "patch -p1 -d /", "--- a/home/a/SKILL.md\n", "+new\r\n"},
		{"/work/ä \"b\"/SKILL.md", evidence.SourceProject, "patch -p1", "--- a/ä \"b\"/SKILL.md\t\n", "+new\r\n"},
		{"/work/ä\t\x1b/SKILL.md", evidence.SourceProject, "patch -p1", `--- "a/\303\244\011\033/SKILL.md"`, "+new\r\n"},
		{"/work/a/SKILL.md", evidence.SourcePlugin, "patch -p1", "", ""},
	} {
		f := Finding{
			Document: &skilldoc.Document{RealPath: test.path, Raw: "one\r\nold\r\n"}, Edits: []skilldoc.LineEdit{{Line: 2, Count: 1, Lines: []string{"new"}}},
		}.Of(&evidence.Skill{Source: test.source})
		// Two agents that share the file report the same fault.
		patch := NewPatch("/work", []Finding{f, f})
		if patch.Apply != test.apply || !strings.HasPrefix(patch.Text, test.header) || (test.adds == "") != (patch.Text == "") || strings.Count(patch.Text, test.adds) != 1 {
			t.Errorf("%s of a %s skill: got %+v", test.path, test.source, patch)
		}
	}
}
