package edit

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func appendLine(t *testing.T, path string) FileChange {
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
	changes := []FileChange{Create(first, "new\n"), Create(second, "new\n")}
	put(t, second, "theirs\n")
	if err := Apply(changes...); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(first); err == nil {
		t.Error("the first file was written")
	}
}

func TestDiff(t *testing.T) {
	if got := (FileChange{Before: "a\n", After: "b\n"}).Diff(); got != "@@ -1 +1 @@\n-a\n+b\n" {
		t.Errorf("got %q", got)
	}
}

func TestApplyKeepsHardLinks(t *testing.T) {
	file, other := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "other")
	put(t, file, "a\n")
	if err := os.Link(file, other); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"a longer text", "short", "equal", ""} {
		change, err := Plan(file, func(string) (string, error) { return want, nil })
		err = errors.Join(err, Apply(change))
		if got, _ := os.ReadFile(other); err != nil || string(got) != want {
			t.Errorf("the other name has %q, want %q: %v", got, want, err)
		}
	}
}

func TestParallelAppliesAllCount(t *testing.T) {
	const writers = 8
	for range 10 {
		dir := t.TempDir()
		path := filepath.Join(dir, "new", "folder", "file")
		var group sync.WaitGroup
		for range writers {
			group.Go(func() {
				if err := Apply(appendLine(t, path)); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		text, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(filepath.Dir(path)); string(text) != strings.Repeat("b\n", writers) || len(entries) != 1 {
			t.Fatalf("got %q, in a folder with %v", text, entries)
		}
	}
}

func TestEditRunsAgainAfterAnotherProgramWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	put(t, path, "a\n")
	interfere := sync.OnceFunc(func() { put(t, path, "theirs\n") })
	err := WithLock([]string{path}, func(apply ApplyFunc) error {
		change := appendLine(t, path)
		interfere()
		return apply(change)
	})
	if got, _ := os.ReadFile(path); err != nil || string(got) != "theirs\nb\n" {
		t.Errorf("got %q: %v", got, err)
	}
}

func TestLinkThatWasPointedElsewhereStays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink("theirs", path); err != nil {
		t.Fatal(err)
	}
	if err := (Link{Path: path, Target: "ours"}).Remove(); !errors.Is(err, ErrChanged) || !(Link{Path: path, Target: "theirs"}).Exists() {
		t.Errorf("got %v", err)
	}
}

func TestApplyWaitsForAnAgentThatIsWriting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	put(t, path, "a\n")
	if err := os.Mkdir(path+".lock", 0o700); err != nil {
		t.Fatal(err)
	}
	agent := make(chan error)
	time.AfterFunc(50*time.Millisecond, func() {
		agent <- errors.Join(os.WriteFile(path, []byte("theirs\n"), 0o600), os.Remove(path+".lock"))
	})
	err := errors.Join(Apply(appendLine(t, path)), <-agent)
	if got, _ := os.ReadFile(path); err != nil || string(got) != "theirs\nb\n" {
		t.Errorf("got %q: %v", got, err)
	}
}
