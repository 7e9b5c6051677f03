package catalogue

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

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

// An address may hold a password.
func TestCacheKeepsNoAddress(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	setup := exec.CommandContext(t.Context(), "sh", "-ec", "git init -q -b main team; git -C team -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty")
	setup.Dir = home
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	cache, remote := Cache(filepath.Join(home, "cache")), Remote(filepath.Join(home, "team"))
	for range 2 {
		if err := cache.Fetch(t.Context(), remote); err != nil {
			t.Fatal(err)
		}
		if settings, err := os.ReadFile(filepath.Join(cache.folder(remote), "clone.git", "config")); err != nil || strings.Contains(string(settings), string(remote)) {
			t.Errorf("the clone's settings (%v) are\n%s", err, settings)
		}
	}
}
