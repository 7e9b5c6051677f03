package catalogue

import "testing"

func TestAddresses(t *testing.T) {
	for _, c := range []struct{ written, shown, source string }{
		{"team.git", "/here/team.git", "file:///here/team.git"},
		{"~/a b", "/home/user/a b", "file:///home/user/a%20b"},
		{"./a:b", "/here/a:b", "file:///here/a:b"},
		{"--all", "/here/--all", "file:///here/--all"},
		{"git@example.com:team/skills.git", "git@example.com:team/skills.git", "git@example.com:team/skills.git"},
		{"ssh://git@example.com:22/s.git", "ssh://git@example.com:22/s.git", "ssh://git@example.com:22/s.git"},
		{"https://token@example.com/team/s", "https://example.com/team/s", "https://example.com/team/s.git"},
		{"https://me:50%@x@example.com/s.git", "https://example.com/s.git", "https://example.com/s.git"},
	} {
		if r := Locate(c.written, "/here", "/home/user"); r.String() != c.shown || r.Source() != c.source {
			t.Errorf("%s is shown as %s and installed from %s; want %s and %s", c.written, r, r.Source(), c.shown, c.source)
		}
	}
}
