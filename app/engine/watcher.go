package engine

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/probe/filewatch"
	"example.com/st/store"
)

// Watcher tells a live view when logs, skills or the store have changed.
type Watcher struct {
	store       *store.Store
	logs, saved *filewatch.Watcher
	closed      chan struct{}
}

// NewWatcher watches the store. It must be closed.
func (m *Machine) NewWatcher() *Watcher {
	return &Watcher{store: m.Store, logs: filewatch.New(reach.IsLocal), saved: filewatch.New(reach.IsLocal), closed: make(chan struct{})}
}

// Wait returns at the next change, or once the watcher is closed. A change to logs or skills needs a scan.
func (w *Watcher) Wait() (needsScan bool) {
	w.saved.Add(w.store.Folders()...)
	select {
	case <-w.logs.C:
		return true
	case <-w.saved.C:
	case <-w.closed:
	}
	return false
}

// Watch watches the folders of a survey's skills and logs, but not those of subagents long done.
// Where it polls, it also looks at each skill and settings file, and for agents that are not there yet.
func (w *Watcher) Watch(survey *scan.Survey) {
	dirs, recent := map[string]bool{}, time.Now().AddDate(0, 0, -1).UnixNano()
	polled := slices.Clone(survey.Searched)
	for _, data := range survey.Agents {
		polled = slices.AppendSeq(polled, maps.Keys(data.Settings))
		for i := range data.Skills {
			polled = append(polled, data.Skills[i].Path)
		}
		dirs[data.Home] = true
		for _, root := range data.Roots {
			dirs[root.Path] = true
		}
		for _, log := range data.Logs {
			if !log.Main() && log.Cursor.Modified < recent {
				continue
			}
			for dir := filepath.Dir(log.Key); !dirs[dir] && evidence.Within(dir, data.Home); dir = filepath.Dir(dir) {
				dirs[dir] = true
			}
			// An agent may keep its logs outside its home.
			if dir := filepath.Dir(log.Key); !dirs[dir] && log.Profile == "" && filepath.IsAbs(dir) {
				dirs[dir] = true
			}
		}
	}
	go func() {
		for dir := range dirs {
			if Reachable(dir) {
				w.logs.Add(dir)
			}
		}
		w.logs.AddPolled(polled...)
		w.saved.Add(w.store.Folders()...)
	}()
}

// Close ends the watching.
func (w *Watcher) Close() {
	close(w.closed)
	w.logs.Close()
	w.saved.Close()
}

// ExistingProjects lists the projects of a survey that still exist, the most recently used first.
func (*Scanner) ExistingProjects(survey *scan.Survey) []string {
	return slices.DeleteFunc(survey.Projects(), func(dir string) bool { return realPath(dir) == "" })
}
