package memoryfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/st/agents"
	"example.com/st/evidence/memory"
)

func TestChangeBetweenSnapshots(t *testing.T) {
	// An empty text stands for no file.
	for name, c := range map[string]struct {
		before, after string
		watched       bool
		want          string
	}{
		"edited":            {"a\nb\n", "a\nc\nd\n", true, "+2 -1"},
		"made":              {"", "a\n", true, "+1 -0"},
		"removed":           {"a\nb\n", "", true, "+0 -2"},
		"only its line end": {"a\n", "a\r\n", true, ""},
		"newly watched":     {"", "a\n", false, ""},
	} {
		dir := t.TempDir()
		path, locations := filepath.Join(dir, "notes.md"), []agents.MemoryLocation{{Path: dir}}
		write := func(text string) []uint32 {
			err := os.WriteFile(path, []byte(text), 0o600)
			hashes, readErr := LineHashes(path)
			if text == "" {
				err = os.Remove(path)
			}
			if err := errors.Join(err, readErr); err != nil {
				t.Fatal(err)
			}
			return hashes
		}
		var first memory.Snapshot
		before := write(c.before)
		if c.watched {
			first = TakeSnapshot(locations, first, time.Unix(1, 0)).Snapshot
		}
		after := write(c.after)
		second, got := TakeSnapshot(locations, first, time.Unix(2, 0)), ""
		if change := second.Change(path, before, after); change != nil {
			got = fmt.Sprintf("+%d -%d", change.Added, change.Removed)
		}
		if got != c.want || len(second.Changed) != 1 || !second.WorthKeeping() {
			t.Errorf("%s: got %q for %v, want %q", name, got, second.Changed, c.want)
		}
		if TakeSnapshot(locations, second.Snapshot, time.Unix(3, 0)).WorthKeeping() {
			t.Errorf("%s: a snapshot with no change is kept", name)
		}
	}
}
