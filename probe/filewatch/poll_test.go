package filewatch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var now = time.Date(2026, 3, 10, 9, 0, 0, 0, time.UTC)

// write gives a file, and the two folders above it, a time.
func write(t *testing.T, path, text string, at time.Time) {
	t.Helper()
	dir := filepath.Dir(path)
	_, known := os.Stat(path)
	err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, at, at))
	if known != nil {
		err = errors.Join(err, os.Chtimes(dir, at, at), os.Chtimes(filepath.Dir(dir), at, at))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func newPoller(paths ...string) *poller {
	p := &poller{may: func(path string) bool { return !strings.HasSuffix(path, "remote") }, known: map[string]bool{}, told: now}
	for _, path := range paths {
		p.add(path)
	}
	return p
}

func TestPollerReportsEachChangeOnce(t *testing.T) {
	top := t.TempDir()
	for _, name := range []string{"logs/a", "logs/remote", "skill/SKILL.md", "skill/other"} {
		write(t, top+"/"+name, "1", now.Add(-time.Hour))
	}
	p := newPoller(top+"/logs", top+"/skill/SKILL.md", top+"/home/settings")
	for i, step := range []struct {
		file, text string
		noticed    bool
	}{
		{"skill/other", "12", false},
		{"logs/remote", "12", false},
		{"logs/a", "12", true},
		{"logs/b", "1", true},
		{"logs/b", "12", true},
		{"logs/new/c", "1", true},
		{"logs/new/c", "12", true},
		{"skill/SKILL.md", "2", true},
		{"home/settings", "1", true},
	} {
		at := now.Add(time.Duration(i+1) * time.Second)
		write(t, top+"/"+step.file, step.text, at)
		if first, again := p.round(at), p.round(at); first != step.noticed || again {
			t.Errorf("%+v: noticed %t, and then %t", step, first, again)
		}
	}
	if err := os.Remove(top + "/skill/SKILL.md"); err != nil || !p.round(now) {
		t.Errorf("a removal went unnoticed (%v)", err)
	}
}

func TestPollerReportsWhatChangedBeforeItWasAdded(t *testing.T) {
	file := t.TempDir() + "/logs/a"
	write(t, file, "1", now.Add(time.Second))
	if !newPoller(file).round(now) {
		t.Error("the change is lost")
	}
}

func TestOldFilesTakeTurns(t *testing.T) {
	dir := t.TempDir() + "/logs"
	for i := range othersPerRound + 10 {
		write(t, fmt.Sprintf("%s/%04d", dir, i), "1", now.Add(-2*recent))
	}
	p, last := newPoller(dir), fmt.Sprintf("%s/%04d", dir, othersPerRound+9)
	write(t, last, "12", now)
	if first, second := p.round(now), p.round(now); first || !second {
		t.Errorf("noticed %t, and then %t", first, second)
	}
	for _, text := range []string{"123", "1234"} {
		if write(t, last, text, now); !p.round(now) {
			t.Error("a file that is in use again waits for its turn")
		}
	}
}
