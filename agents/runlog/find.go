package runlog

import (
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// NewTrail gathers the sessions that a run's events name.
func NewTrail(run *evidence.Run, events []runs.Event) agents.Trail {
	trail := agents.Trail{Dir: run.Dir, Started: run.Started}
	for _, event := range events {
		if event.Kind == runs.EventSession && !slices.ContainsFunc(trail.Sessions, func(s agents.TrailSession) bool { return s.ID == event.ID && s.Log == event.File }) {
			trail.Sessions = append(trail.Sessions, agents.TrailSession{ID: event.ID, Log: event.File, Size: event.Count})
		}
	}
	return trail
}

// Since keeps the sources that changed after a time.
func Since(sources []logfile.Source, t time.Time) (logs []agents.RunLog) {
	// A file's time comes from a coarser clock, and some file systems round it.
	const slack = 2 * time.Second
	for _, source := range sources {
		if source.Modified >= t.Add(-slack).UnixNano() {
			logs = append(logs, agents.RunLog{Source: source})
		}
	}
	return logs
}
