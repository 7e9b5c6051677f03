package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"example.com/st/evidence/runs"
)

const liveFolder = "live"

// LiveRun is the folder of a run that is not in the archive yet. Its st holds a lock on
// it, so a folder that nobody holds is that of a run whose st was killed.
type LiveRun struct {
	ID    string
	store *Store
	lock  *os.File
}

// LiveRun returns the run's folder, which need not exist.
func (s *Store) LiveRun(id string) *LiveRun { return &LiveRun{ID: id, store: s} }

// LiveRuns lists the runs that are not in the archive yet.
func (s *Store) LiveRuns() (all []*LiveRun) {
	entries, _ := os.ReadDir(filepath.Join(s.Dir, liveFolder)) // no folder, no runs
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			all = append(all, s.LiveRun(entry.Name()))
		} else if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(s.LiveRun(entry.Name()).path("")) // its st was killed while making or removing it
		}
	}
	return all
}

func (l *LiveRun) name(file string) string {
	return filepath.Join(liveFolder, filepath.Base(l.ID), file)
}
func (l *LiveRun) path(file string) string { return filepath.Join(l.store.Dir, l.name(file)) }

// Store is the store that the run is in.
func (l *LiveRun) Store() *Store { return l.store }

// Scratch is a folder for the files that instrument the run.
func (l *LiveRun) Scratch() string { return l.path("scratch") }

// Begin makes a run's folder and holds it. It appears only once it is held.
func (s *Store) Begin(id string) (*LiveRun, error) {
	draft := s.LiveRun("." + id)
	err := os.MkdirAll(draft.Scratch(), 0o700)
	if err == nil {
		draft.lock, err = openLocked(draft.path("lock"), os.O_WRONLY|os.O_CREATE, syscall.LOCK_EX)
	}
	if err == nil {
		// This finds a full disk while the run can still go elsewhere.
		_, err = draft.lock.WriteString(id)
	}
	live := &LiveRun{ID: id, store: s, lock: draft.lock}
	if err == nil {
		err = os.Rename(draft.path(""), live.path(""))
	}
	if err != nil {
		_ = draft.Remove()
		return nil, s.explain(err)
	}
	return live, nil
}

// Claim takes over a run whose st is gone, and reports whether it did.
func (l *LiveRun) Claim() bool {
	l.lock, _ = openLocked(l.path("lock"), os.O_RDONLY, syscall.LOCK_EX|syscall.LOCK_NB)
	return l.lock != nil
}

// Held reports whether an st has the run.
func (l *LiveRun) Held() bool {
	lock, err := openLocked(l.path("lock"), os.O_RDONLY, syscall.LOCK_SH|syscall.LOCK_NB)
	if err == nil {
		_ = lock.Close()
	}
	return errors.Is(err, syscall.EWOULDBLOCK)
}

// Release lets go of the run, and leaves it for another st to finish.
func (l *LiveRun) Release() {
	if l.lock != nil {
		_ = l.lock.Close()
	}
}

// Remove deletes the folder and lets go of it.
func (l *LiveRun) Remove() error {
	defer l.Release()
	// Moving it first keeps a late hook from writing into it, and a kill from leaving half a run.
	gone := l.store.LiveRun(".gone-" + l.ID).path("")
	if err := os.Rename(l.path(""), gone); err != nil {
		return err
	}
	return os.RemoveAll(gone)
}

// Heartbeat notes that the run's st is alive.
func (l *LiveRun) Heartbeat() { _ = os.Chtimes(l.path("lock"), time.Time{}, time.Now()) }

// LastHeartbeat is when the run's st was last known to be alive.
func (l *LiveRun) LastHeartbeat() time.Time {
	info, err := os.Stat(l.path("lock"))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Append adds events. It fails once the run is over.
func (l *LiveRun) Append(events ...runs.Event) error {
	return l.store.explain(spool[runs.Event](l.name("events")).append(l.store, events))
}

// Events returns the events so far.
func (l *LiveRun) Events() ([]runs.Event, error) {
	return readSpool[runs.Event](l.path("events"))
}

// SetPlan records how the run is set up; the newest plan holds.
func (l *LiveRun) SetPlan(plan *runs.Plan) error { return setLive(l, "plan", plan) }

// Plan returns how the run is set up. It fails if there is no such run in progress.
func (l *LiveRun) Plan() (*runs.Plan, error) { return getLive[runs.Plan](l, "plan") }

// SetSkills records the run's skills, apart from the plan that every hook reads.
func (l *LiveRun) SetSkills(skills *runs.Skills) error { return setLive(l, "skills", skills) }

// Skills returns the run's skills.
func (l *LiveRun) Skills() (*runs.Skills, error) { return getLive[runs.Skills](l, "skills") }

func setLive[T any](l *LiveRun, file string, value *T) error {
	return l.store.explain(spool[T](l.name(file)).append(l.store, []T{*value}))
}

func getLive[T any](l *LiveRun, file string) (*T, error) {
	values, err := readSpool[T](l.path(file))
	if len(values) == 0 {
		return nil, errors.Join(err, fs.ErrNotExist)
	}
	return &values[len(values)-1], nil
}

// Mark notes that something has happened, and reports whether this is the first time.
func (l *LiveRun) Mark(what string) bool {
	file, err := os.OpenFile(l.path("mark-"+what), os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && file.Close() == nil
}

// Marked reports whether Mark was called.
func (l *LiveRun) Marked(what string) bool {
	_, err := os.Stat(l.path("mark-" + what))
	return err == nil
}

// Folders lists the store's folder and those in it, in which a live view sees its changes.
func (s *Store) Folders() (dirs []string) {
	_ = filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			dirs = append(dirs, path)
		}
		return nil
	})
	return dirs
}
