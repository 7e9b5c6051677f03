package skilldoc

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseReferences(t *testing.T) {
	for body, want := range map[string]string{
		"[a](./a.md#top) and [again](a.md)":                                             "a.md 5:5 true",
		"ä [a](<my file.md>) [b](b%20c.md \"title\")":                                   "my file.md 5:7 true; b c.md 5:25 true",
		"\nRun `scripts/a.sh`, not `src/a.go` or `scripts/a.sh -v`.":                    "scripts/a.sh 6:6 false",
		"[a](https://example.com/a.md) [b](#top) [c](/c.md) [d]({name}.md) [e](folder)": "",
		"````\n```\n[a](a.md)\n````\n[b](b.md)":                                         "b.md 9:5 true",
	} {
		var got []string
		for _, ref := range (&Document{Body: body, BodyLine: 5}).ParseReferences() {
			got = append(got, fmt.Sprintf("%s %d:%d %t", ref.Path, ref.Line, ref.Column, ref.Linked))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}
