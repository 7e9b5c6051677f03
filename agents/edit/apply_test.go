package edit

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func appendLine(t *testing.T, path string) Change {
	t.Helper()
	change, err := Plan(path, func(text string) (string, error) { return text + "b\n", nil })
	if err != nil {
		t.Fatal(err)
	}
	return change
}

func TestPlanKeepsEncodingAndLineEnds(t *testing.T) {
	for before, after := range map[string]string{
		"a\n": "a\nb\n", "\uFEFFa\r\n": "\uFEFFa\r\nb\r\n", "\xe9\r\n\n": "\xe9\r\n\nb\n",
		"\xff\xfea\x00\r\x00\n\x00": "\xff\xfea\x00\r\x00\n\x00b\x00\r\x00\n\x00", "\xfe\xff\x00a": "\xfe\xff\x00a\x00b\x00\n",
	} {
		path := filepath.Join(t.TempDir(), "file")
		put(t, path, before)
		if got := appendLine(t, path).After; got != after {
			t.Errorf("%q became %q, want %q", before, got, after)
		}
	}
}

func TestApplyKeepsLinkAndMode(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	put(t, file, "a\n")
	if err := errors.Join(os.Chmod(file, 0o660), os.Symlink("file", link), Apply(appendLine(t, link))); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(file)
	info, _ := os.Stat(file)
	if _, err := os.Readlink(link); err != nil || string(text) != "a\nb\n" || info.Mode() != 0o660 {
		t.Errorf("got %q with mode %v; link: %v", text, info.Mode(), err)
	}
}

func TestApplyWritesNothingIfOneFileChanged(t *testing.T) {
	dir := t.TempDir()
	first, second := filepath.Join(dir, "first"), filepath.Join(dir, "second")
	put(t, second, "a\n")
	changes := []Change{Create(first, "new\n"), appendLine(t, second)}
	put(t, second, "theirs\n")
	if err := Apply(changes...); !errors.Is(err, errStale) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(first); err == nil {
		t.Error("the first file was written")
	}
}

func TestDiff(t *testing.T) {
	got := Change{Before: "a\n", After: "b\n"}.Diff("my skill/SKILL.md")
	if want := "--- a/my skill/SKILL.md\t\n+++ b/my skill/SKILL.md\t\n@@ -1 +1 @@\n-a\n+b\n"; got != want {
		t.Errorf("got %q", got)
	}
	if got := Create("x", "a\n").Diff("x"); !strings.HasPrefix(got, "--- /dev/null\n+++ b/x\n") {
		t.Errorf("got %q", got)
	}
}
