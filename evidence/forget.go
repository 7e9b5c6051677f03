package evidence

import (
	"slices"
	"time"
)

// Horizon is a request to forget all that happened before a time, in one project or in all.
type Horizon struct {
	Project string    `cbor:"1,keyasint,omitempty"`
	Before  time.Time `cbor:"2,keyasint"`
}

// Horizons are kept, so that what was forgotten does not come back from the logs that remain.
type Horizons []Horizon

// For returns the time before which a project, or a folder in it, is forgotten; zero if none is.
func (h Horizons) For(dir string) (before time.Time) {
	for _, horizon := range h {
		if horizon.Project == "" || Within(dir, horizon.Project) {
			before = Later(before, horizon.Before)
		}
	}
	return before
}

// Cover reports whether what happened in a folder at a time is forgotten.
func (h Horizons) Cover(dir string, at time.Time) bool { return at.Before(h.For(dir)) }

// Scrub takes what is forgotten out of a log, and reports whether there was any. What is
// left no longer fits the reader's state, so the log is read anew if it changes.
func (h Horizons) Scrub(log *Log) bool {
	before := h.For(log.Project)
	if !log.Started.Before(before) || log.Forgotten() {
		return false
	}
	old := func(use Use) bool { return use.Time.Before(before) }
	log.Uses, log.Lost = slices.DeleteFunc(log.Uses, old), slices.DeleteFunc(log.Lost, old)
	log.Shown = slices.DeleteFunc(log.Shown, func(s Showing) bool { return s.Time.Before(before) })
	log.Compactions = slices.DeleteFunc(log.Compactions, before.After)
	log.Reports = slices.DeleteFunc(log.Reports, func(r SelfReport) bool { return r.Time.Time().Before(before) })
	log.Spawns = slices.DeleteFunc(log.Spawns, func(s Spawn) bool { return s.Time.Before(before) })
	log.Errands = slices.DeleteFunc(log.Errands, func(e Errand) bool { return e.Time.Before(before) })
	log.Started, log.Cursor = before, Cursor{Size: log.Cursor.Size, Modified: log.Cursor.Modified, Parser: log.Cursor.Parser, Scrubbed: true}
	if len(log.Uses)+len(log.Lost)+len(log.Shown)+len(log.Reports)+len(log.Spawns)+len(log.Errands) == 0 {
		*log = Log{Agent: log.Agent, Key: log.Key, Cursor: log.Cursor}
	}
	return true
}

// Forgotten reports whether only the log's cursor is left.
func (l *Log) Forgotten() bool { return l.Cursor.Scrubbed && !l.Understood }

// ScrubReports takes out the forgotten self-reports.
func (h Horizons) ScrubReports(reports []SelfReport) []SelfReport {
	return slices.DeleteFunc(reports, func(r SelfReport) bool { return h.Cover(r.Project, r.Time.Time()) })
}

// ScrubRuns takes out a timetable's forgotten runs.
func (h Horizons) ScrubRuns(t Timetable) Timetable {
	dirs := map[string]string{}
	for _, job := range t.Jobs {
		dirs[job.ID] = job.Dir
	}
	t.Runs = slices.DeleteFunc(t.Runs, func(run JobRun) bool { return h.Cover(dirs[run.Job], run.Started.Time()) })
	return t
}

// Loss counts what a horizon removes from the store.
type Loss struct {
	Sessions      int `json:"sessions"`
	Fires         int `json:"fires"`
	Runs          int `json:"runs"`
	Reports       int `json:"reports"`
	CronRuns      int `json:"cron_runs"`
	MemoryChanges int `json:"memory_changes"`
	Tests         int `json:"tests"`
	// ToolCalls are those that only a hook saw, and Patterns the remembered ones.
	ToolCalls int `json:"tool_calls"`
	Patterns  int `json:"patterns"`
}
