package diagnosis

import (
	"strings"
	"testing"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence/skilldoc"
)

func TestRewriteReplacesOnlyTheDescription(t *testing.T) {
	const line = `description: "New: \"one\" — two"`
	for before, want := range map[string]string{
		"---\nname: a\ndescription: Old.\n---\nBody\n":                  "---\nname: a\n" + line + "\n---\nBody\n",
		"---\ndescription: >\n  Old\n\n  text\n\n# why\nname: a\n---\n": "---\n" + line + "\n\n# why\nname: a\n---\n",
		"\uFEFF---\r\ndescription: Old: it\r\n---\r\n---\r\n":           "\uFEFF---\r\n" + line + "\r\n---\r\n---\r\n",
		"---\nname: a\nmetadata:\n  description: inner\n---\n":          "---\n" + line + "\nname: a\nmetadata:\n  description: inner\n---\n",
		"---\n{name: a, description: Old}\n---\n":                       "",
		"No frontmatter.\n": "",
	} {
		r := &Rewrite{document: skillfile.New("/a/SKILL.md", before).Document()}
		r.Take("Here it is:\n```yaml\ndescription: New: \"one\"\n --- two\x1b\n```", nil)
		got := ""
		if edit, ok := r.edit(); ok {
			got = skilldoc.ApplyEdits(before, []skilldoc.LineEdit{edit})
		}
		if got != want {
			t.Errorf("%q becomes %q, want %q", before, got, want)
		}
	}
}

func TestRewriteRefusesAnEssay(t *testing.T) {
	var r Rewrite
	r.Take(strings.Repeat("word ", 300), nil)
	if r.After != "" || r.Error == "" {
		t.Errorf("got %+v", r)
	}
}
