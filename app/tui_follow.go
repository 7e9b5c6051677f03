package app

import (
	"path/filepath"
	"time"

	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/probe/filewatch"
	"example.com/st/store"
	"example.com/st/tui"
)

// changeWatcher tells the TUI when logs, skills or the store have changed.
type changeWatcher struct {
	changes     chan tui.Refresh
	store       *store.Store
	logs, saved *filewatch.Watcher
	quit        chan struct{}
}

func (c *console) watchChanges() *changeWatcher {
	f := &changeWatcher{changes: make(chan tui.Refresh), store: c.Store, logs: filewatch.New(), saved: filewatch.New(), quit: make(chan struct{})}
	go func() {
		for {
			f.saved.Add(f.store.Folders()...)
			kind := tui.StoreChanged
			select {
			case <-f.logs.C:
				kind = tui.LogsChanged
			case <-f.saved.C:
			case <-f.quit:
				return
			}
			select {
			case f.changes <- kind:
			case <-f.quit:
				return
			}
		}
	}()
	return f
}

// watchSurvey watches the folders of a survey's skills and logs, but not those of subagents long done.
func (f *changeWatcher) watchSurvey(survey *scan.Survey) {
	dirs, recent := map[string]bool{}, time.Now().AddDate(0, 0, -1).UnixNano()
	for _, data := range survey.Agents {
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
		}
	}
	go func() {
		for dir := range dirs {
			if engine.Reachable(dir) {
				f.logs.Add(dir)
			}
		}
		f.saved.Add(f.store.Folders()...)
	}()
}

func (f *changeWatcher) close() {
	close(f.quit)
	f.logs.Close()
	f.saved.Close()
}
