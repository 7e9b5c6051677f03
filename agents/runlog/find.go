package runlog

import (
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// SessionsOf gathers the sessions that a run's events name.
func SessionsOf(run *evidence.Run, events []runs.Event) agents.RunSessions {
	sessions := agents.RunSessions{Dir: run.Dir, Started: run.Started}
	for _, event := range events {
		if event.Kind == runs.EventSession && !slices.ContainsFunc(sessions.Sessions, func(s agents.RunSession) bool { return s.ID == event.ID && s.Log == event.File }) {
			sessions.Sessions = append(sessions.Sessions, agents.RunSession{ID: event.ID, Log: event.File, Size: event.Count})
		}
	}
	return sessions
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
