// Package runlog finds the part of an agent's logs that belongs to a traced run, and turns it into
// events.
package runlog

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/logfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/runs"
)

// Excerpt is what one log shows of a stretch of time.
type Excerpt struct {
	Log    *evidence.Log
	Events []runs.Event
	Model  string
	// Older is set when the log holds earlier turns too, and Instructed when the model spoke to st in those.
	Older, Instructed bool
	// Last is when its last step ended.
	Last time.Time
	// Gone is set when the log has been deleted, and the events are those on record.
	Gone bool

	requests []request
	calls    []call
}

// Active reports whether anything happened in the stretch.
func (e *Excerpt) Active() bool { return len(e.Events) > 0 || len(e.requests) > 0 }

// ReadExcerpts reads what logs show from one time to another. A zero time is no bound.
// A log that cannot be read comes back as not understood.
func ReadExcerpts(agent agents.Agent, logs []agents.RunLog, from, to time.Time) []*Excerpt {
	if len(logs) == 0 {
		return nil
	}
	// Logs tell the time to the millisecond.
	from = from.Truncate(time.Millisecond)
	within := func(t time.Time) bool { return !t.Before(from) && (to.IsZero() || !t.After(to)) }
	excerpts, listings := make([]*Excerpt, len(logs)), &logfile.Listings{}
	threads := make([][]agents.RunLog, len(logs))
	parallel.For(len(logs), func(i int) {
		e := &Excerpt{Log: &evidence.Log{}, Older: logs[i].Skip > 0}
		reading := &logfile.Reading{Source: logs[i].Source, Skip: logs[i].Skip, Log: e.Log, Listings: listings, Visit: func(step evidence.Step) {
			if within(step.Time.Time()) {
				e.addStep(&step)
			} else if step.Time.Time().Before(from) {
				e.Older, e.Instructed = true, e.Instructed || step.Own()
			}
		}}
		if err := reading.Read(agent, &workdir.ProjectResolver{}); err != nil {
			e.Log.Cursor.NotUnderstood = true
		}
		e.addUses(slices.DeleteFunc(e.Log.Uses, func(use evidence.Use) bool { return !within(use.Time) }))
		excerpts[i] = e
		for _, thread := range reading.Threads {
			threads[i] = append(threads[i], agents.RunLog{Source: thread.Source, Skip: logs[i].Skip})
		}
	})
	return append(excerpts, ReadExcerpts(agent, slices.Concat(threads...), from, to)...)
}

// addUses comes after the last step: it also gives all events their source and thread.
func (e *Excerpt) addUses(uses []evidence.Use) {
	for i := range uses {
		e.Events = append(e.Events, UseEvents(&uses[i])...)
	}
	for i := range e.Events {
		e.Events[i].Source, e.Events[i].Thread = runs.FromLog, e.Log.Thread
	}
}

func (e *Excerpt) addStep(step *evidence.Step) {
	switch step.Kind {
	case evidence.StepMessage:
		e.Model = cmp.Or(step.Model, e.Model)
		message := evidence.Message{ID: logfile.MessageID(cmp.Or(step.ID, step.Time.Time().String())), Tokens: step.Tokens}
		e.requests = append(e.requests, request{Message: message, began: step.Time})
	case evidence.StepTool:
		e.calls = append(e.calls, call{step.Time, step.Own()})
		if step.Own() && step.ID != "" && !e.Log.Main() {
			e.Events = append(e.Events, runs.Event{Time: step.Time.Time(), Kind: runs.EventSubagentCall, ID: step.ID})
		}
	}
	e.Events = append(e.Events, StepEvents(step)...)
	e.Last = evidence.Later(e.Last, max(step.Time, step.End).Time())
}

// SoleSession picks, for a run that no hook reported, the excerpts of the one session
// that worked in its folder at its time. It reports false if several did.
func SoleSession(excerpts []*Excerpt, plan *runs.Plan, taken []string) ([]*Excerpt, bool) {
	var fresh, older []string
	for _, e := range excerpts {
		switch log := e.Log; {
		case !log.Main() || !e.Active() || log.Dir != plan.Run.Dir || slices.Contains(taken, log.Session):
		case !e.Older:
			fresh = append(fresh, log.Session)
		case !plan.Fresh:
			older = append(older, log.Session)
		}
	}
	sessions := slices.Compact(slices.Sorted(slices.Values(append(fresh, older...))))
	if len(sessions) > 1 {
		return nil, false
	}
	return slices.DeleteFunc(excerpts, func(e *Excerpt) bool {
		if len(sessions) == 0 {
			return e.Log.Understood || !e.Log.Cursor.NotUnderstood
		}
		return e.Log.Session != sessions[0]
	}), true
}

// FillRun fills in a run's header from its logs, and returns their events, each once.
func FillRun(run *evidence.Run, excerpts []*Excerpt) (events []runs.Event) {
	seen, notUnderstood := map[runs.EventKey]bool{}, false
	run.Log = evidence.LogAbsent
	for _, e := range excerpts {
		if e.Log.Cursor.NotUnderstood && e.Log.Main() {
			notUnderstood = true
		}
		if e.Log.Understood {
			run.Log = evidence.LogUnderstood
		}
		if e.Log.Main() && e.Log.Understood {
			run.Model = cmp.Or(e.Model, run.Model)
			if !e.Older {
				run.Version = cmp.Or(run.Version, e.Log.Version)
			}
			run.ResumesInstructed = run.ResumesInstructed || e.Instructed && !run.Mode.Instructs()
			if !slices.Contains(run.Sessions, e.Log.Session) {
				run.Sessions = append(run.Sessions, e.Log.Session)
			}
		}
		for _, event := range e.Events {
			if event.ID == "" || !seen[event.Key()] {
				seen[event.Key()], events = true, append(events, event)
			}
		}
	}
	if notUnderstood {
		run.Log = evidence.LogNotUnderstood
	}
	fillTokens(run, excerpts)
	return events
}

// ProjectExcerpts reads what all of an agent's sessions in a run's project did during the run.
func ProjectExcerpts(agent agents.Agent, run *evidence.Run, projects *workdir.ProjectResolver) []*Excerpt {
	sources, _ := agent.Logs() // a log that cannot be listed counts as not found
	return slices.DeleteFunc(ReadExcerpts(agent, Since(sources, run.Started), run.Started, run.Ended), func(e *Excerpt) bool {
		return !e.Active() || projects.Locate(e.Log.Dir).Project != run.Project && !evidence.Within(e.Log.Dir, run.Project)
	})
}

// SessionExcerpts returns all that is on record of a session's logs: their uses and their saved steps.
// A log that remains adds what is never saved, such as the files that a command named by a pattern.
func SessionExcerpts(agent agents.Agent, stepLogs []*evidence.StepLog) []*Excerpt {
	excerpts := make([]*Excerpt, len(stepLogs))
	parallel.For(len(stepLogs), func(i int) {
		log, private := stepLogs[i].Log, map[string]evidence.Private{}
		live, err := logfile.Steps(agent, logfile.SourceOf(log), &logfile.Listings{}, func(step evidence.Step) {
			private[step.ID] = evidence.Private{Model: step.Model, Operands: step.Operands}
		})
		delete(private, "")
		e := &Excerpt{Log: log, Gone: errors.Is(err, fs.ErrNotExist)}
		for _, step := range stepLogs[i].Steps {
			step.Private = private[step.ID]
			e.addStep(&step)
		}
		// The uses that a fork copied are on record only with its origin.
		e.addUses(slices.DeleteFunc(slices.Concat(live.Uses, log.LostUses, log.Uses), func(use evidence.Use) bool {
			return log.Cursor.Scrubbed && use.Time.Before(log.Started)
		}))
		excerpts[i] = e
	})
	return excerpts
}

// AgentNames names the agents that the excerpts are of.
func AgentNames(excerpts []*Excerpt) (names []string) {
	for _, e := range excerpts {
		names = append(names, e.Log.Agent)
	}
	return slices.Compact(names)
}
