// Package reach keeps st out of network mounts that do not answer, on which any system
// call may wait for ever. Every path that comes from a log, a setting or a link goes
// through Check, or through one of the functions here that stand in for those of os.
//
// On a machine with no such mount, Check makes no system call after the first.
package reach

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"example.com/st/evidence"
)

// ErrNoAnswer says that a path leads into a mount that does not answer.
var ErrNoAnswer = errors.New("its file system did not answer within a second")

// Check returns an error that wraps ErrNoAnswer if touching the path might hang. It follows symbolic links.
func Check(path string) error {
	if t := table(); len(t.mounts) > 0 && filepath.IsAbs(path) && t.follow(filepath.Clean(path), 0) == "" {
		return &fs.PathError{Op: "reach", Path: path, Err: ErrNoAnswer}
	}
	return nil
}

// IsLocal reports whether a path lies outside every mount that may stop answering.
func IsLocal(path string) bool {
	t := table()
	if len(t.mounts) == 0 || !filepath.IsAbs(path) {
		return true
	}
	target := t.follow(filepath.Clean(path), 0)
	return target != "" && t.mountOf(target) == nil
}

// Stat is os.Stat for a path that may not answer.
func Stat(path string) (fs.FileInfo, error) { return checked(path, os.Stat) }

// Open is os.Open for a path that may not answer.
func Open(path string) (*os.File, error) { return checked(path, os.Open) }

// ReadDir is os.ReadDir for a path that may not answer.
func ReadDir(path string) ([]fs.DirEntry, error) { return checked(path, os.ReadDir) }

// Glob is filepath.Glob. It leaves out the folders that do not answer, and a bad pattern matches nothing.
func Glob(pattern string) (matches []string) {
	if len(table().mounts) == 0 || !filepath.IsAbs(pattern) || pattern == "/" {
		matches, _ = filepath.Glob(pattern)
		return matches
	}
	for _, dir := range Glob(filepath.Dir(pattern)) {
		entries, _ := ReadDir(dir)
		for _, entry := range entries {
			if fits, _ := filepath.Match(filepath.Base(pattern), entry.Name()); fits {
				matches = append(matches, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return matches
}

func checked[T any](path string, call func(string) (T, error)) (result T, err error) {
	if err := Check(path); err != nil {
		return result, err
	}
	return call(path)
}

// Skipped names the mounts that Check has refused.
func Skipped() (problems []evidence.Problem) {
	for _, m := range table().mounts {
		if m.skipped.Load() {
			problems = append(problems, evidence.Problem{Path: m.dir, Message: "it did not answer within a second, so st did not look at the projects and skills in it"})
		}
	}
	return problems
}

// Refresh has a process that runs for long look again: mounts come, go, die and recover.
func Refresh() {
	if old := current.Load(); old != nil && time.Since(old.read) > answerTimeout {
		current.CompareAndSwap(old, readTable(old.mounts))
	}
}

// mountTable has the mounts that may hang, and what is known of the paths asked about.
type mountTable struct {
	read   time.Time
	mounts []*mount
	// followed has the results of follow, and listed the names in each folder that spell has met.
	followed, listed sync.Map
}

var current atomic.Pointer[mountTable]

func table() *mountTable {
	if current.Load() == nil {
		current.CompareAndSwap(nil, readTable(nil))
	}
	return current.Load()
}

// readTable leaves out the mounts of the home and the current folder, without which st can do nothing anyway.
func readTable(known []*mount) *mountTable {
	t := &mountTable{read: time.Now()}
	home, _ := os.UserHomeDir()
	here, _ := syscall.Getwd()
	for _, m := range networkMounts() {
		if m.dir == "/" || evidence.Within(home, m.dir) || evidence.Within(here, m.dir) {
			continue
		}
		if i := slices.IndexFunc(known, func(k *mount) bool { return k.dir == m.dir }); i >= 0 {
			m = known[i]
			m.retry()
		}
		// The later of two at one folder hides the earlier.
		t.mounts = append(slices.DeleteFunc(t.mounts, func(other *mount) bool { return other.dir == m.dir }), m)
	}
	return t
}

// maxLinks is where the system itself gives up on a loop of links.
const maxLinks = 40

// follow resolves a clean path one name at a time, and touches none before its mount has
// answered for it. It returns "" if a mount does not.
func (t *mountTable) follow(path string, links int) string {
	if path == "/" || links > maxLinks {
		return path
	}
	if known, ok := t.followed.Load(path); ok {
		resolved, _ := known.(string)
		return resolved
	}
	resolved := t.follow(filepath.Dir(path), links)
	if resolved != "" {
		resolved = t.enter(resolved, filepath.Base(path), links)
	}
	t.followed.Store(path, resolved)
	return resolved
}

func (t *mountTable) enter(dir, name string, links int) string {
	path := filepath.Join(dir, name)
	if m := t.mountOf(path); m != nil && !t.answers(m, path) {
		m.skipped.Store(true)
		return ""
	}
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return path
	case filepath.IsAbs(target):
		return t.follow(filepath.Clean(target), links+1)
	}
	return t.follow(filepath.Join(dir, target), links+1)
}

// mountOf returns the innermost mount that holds a path, or nil.
func (t *mountTable) mountOf(path string) (inner *mount) {
	for _, m := range t.mounts {
		if evidence.Within(path, m.dir) && (inner == nil || len(m.dir) > len(inner.dir)) {
			inner = m
		}
	}
	return inner
}

// answers asks one mount. If that is slow it asks the others too, so that many dead mounts cost one wait.
func (t *mountTable) answers(m *mount, path string) bool {
	slow := time.AfterFunc(answerTimeout/10, func() {
		for _, other := range t.mounts {
			if other != m && !other.onDemand {
				go other.answers(other.dir)
			}
		}
	})
	defer slow.Stop()
	return m.answers(path)
}
