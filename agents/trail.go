package agents

import (
	"slices"
	"time"

	"example.com/st/evidence"
)

// Trail is what a run knows of where its logs are.
type Trail struct {
	Dir     string
	Started time.Time
	// Sessions has each distinct pair of session and log that a hook or the launch named.
	Sessions []TrailSession
}

// TrailSession is a session that a run worked in.
type TrailSession struct {
	ID string
	// Log is empty if no hook named it. Size is that file's when a hook first did.
	Log  string
	Size int64
}

// RunLog is a log that holds some of a run.
type RunLog struct {
	Source
	// Skip is how many bytes at its start are older than the run and need not be read. Set
	// it only for a log that Read takes through Reading.Follow and can start in the middle of.
	Skip int64
}

// NewTrail gathers the sessions that a run's events name.
func NewTrail(run *evidence.Run, events []evidence.Event) Trail {
	trail := Trail{Dir: run.Dir, Started: run.Started}
	for _, event := range events {
		if event.Kind == evidence.EventSession && !slices.ContainsFunc(trail.Sessions, func(s TrailSession) bool { return s.ID == event.ID && s.Log == event.File }) {
			trail.Sessions = append(trail.Sessions, TrailSession{ID: event.ID, Log: event.File, Size: event.Count})
		}
	}
	return trail
}

// Since keeps the sources that changed after a time.
func Since(sources []Source, t time.Time) (logs []RunLog) {
	// A file's time comes from a coarser clock, and some file systems round it.
	const slack = 2 * time.Second
	for _, source := range sources {
		if source.Modified >= t.Add(-slack).UnixNano() {
			logs = append(logs, RunLog{Source: source})
		}
	}
	return logs
}
