package probe

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence/runs"
)

func TestThrottle(t *testing.T) {
	for name, c := range map[string]struct {
		reads        int
		apart        time.Duration
		files        int
		events, gaps int
	}{
		"one file read in pieces": {3, time.Millisecond, 1, 1, 0},
		"one file read again":     {3, onceGap, 1, 3, 0},
		"three files at once":     {3, 0, 3, 3, 0},
		"a storm":                 {stormReads, 0, 2, 4, 1},
	} {
		counts := map[runs.EventKind]int{}
		reads := &throttle{files: map[string]*pending{}, report: func(events ...runs.Event) {
			for _, event := range events {
				counts[event.Kind]++
			}
		}}
		for i := range c.reads {
			reads.add(runs.Event{Kind: runs.EventRead, File: fmt.Sprint(i % c.files), Time: time.Unix(1, 0).Add(time.Duration(i) * c.apart)})
		}
		if reads.flush(true); counts[runs.EventRead] != c.events || counts[runs.EventGap] != c.gaps {
			t.Errorf("%s: got %v", name, counts)
		}
	}
}

func TestTreeFollowsLinksOnce(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	for _, err := range []error{
		err, os.MkdirAll(top+"/root/skipped", 0o700), os.MkdirAll(top+"/real/deep", 0o700),
		os.Symlink("../real", top+"/root/link"), os.Symlink("../root", top+"/real/loop"), os.Symlink("gone", top+"/root/broken"),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	tree := newTree(func(name string) bool { return name == "skipped" }, nil)
	tree.grow(top+"/root", top+"/absent")
	got := strings.ReplaceAll(fmt.Sprint(slices.Sorted(maps.Values(tree.shown))), top, "")
	if want := "[/root /root/link /root/link/deep]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if shown, ok := tree.show(top + "/real/SKILL.md"); !ok || shown != top+"/root/link/SKILL.md" {
		t.Errorf("a linked file shows as %q, %t", shown, ok)
	}
}

func TestFSUsageThatEndsEarlyIsReported(t *testing.T) {
	// Stand-ins for both programs are all that is on the PATH.
	bin, root := t.TempDir(), t.TempDir()
	file := filepath.Join(root, "SKILL.md")
	for path, text := range map[string]string{
		file:              "",
		bin + "/sudo":     "#!/bin/sh\nshift 2\n\"$@\"\n",
		bin + "/fs_usage": "#!/bin/sh\necho '10:00:00.000001  open  F=3  (R_____)  " + file + "  0.000010  node.1'\n",
	} {
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	events := make(chan runs.Event, 8)
	watch := &Watch{Roots: []string{root}, Skip: func(string) bool { return false }, Report: func(batch ...runs.Event) {
		for _, event := range batch {
			events <- event
		}
	}}
	stop, err := watch.Start(FSUsage)
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	if read, gap := <-events, <-events; read.Kind != runs.EventRead || read.File != file || gap.Kind != runs.EventGap {
		t.Errorf("got %+v, then %+v", read, gap)
	}
}
