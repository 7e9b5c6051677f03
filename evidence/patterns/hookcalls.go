package patterns

import (
	"slices"

	"example.com/st/evidence"
)

// HookCalls is tool calls of one thread that a hook reported. They count only where no log has the session.
type HookCalls struct {
	Agent   string `cbor:"1,keyasint"`
	Session string `cbor:"2,keyasint"`
	Thread  string `cbor:"3,keyasint,omitempty"`
	// Log is the key of the log, where the hook named one.
	Log     string          `cbor:"4,keyasint,omitempty"`
	Project string          `cbor:"5,keyasint,omitempty"`
	Dir     string          `cbor:"7,keyasint,omitempty"`
	Steps   []evidence.Step `cbor:"6,keyasint"`
}

// Key is the same for all hook calls of a thread.
func (s *HookCalls) Key() string { return s.Agent + "/" + s.Session + "/" + s.Thread }

// Add takes in later calls. Where two hooks report one call, the report with its id is kept.
func (s *HookCalls) Add(steps []evidence.Step) {
	for _, step := range steps {
		last := len(s.Steps) - 1
		switch {
		case last < 0 || (step.ID == "") == (s.Steps[last].ID == "") || !sameCall(&step, &s.Steps[last]):
			s.Steps = append(s.Steps, step)
		case step.ID != "":
			s.Steps[last] = step
		}
	}
}

func sameCall(a, b *evidence.Step) bool {
	return a.Tool == b.Tool && slices.EqualFunc(a.Commands, b.Commands, func(a, b evidence.Command) bool { return a.Name == b.Name }) && slices.Equal(a.Edits, b.Edits)
}

// Unlogged returns the hook calls that no log repeats, as step logs, and the keys of the others.
func Unlogged(hookCalls []*HookCalls, logs []*evidence.Log) (stepLogs []*evidence.StepLog, spare []string) {
	type place struct{ agent, name string }
	known := map[place]bool{}
	for _, log := range logs {
		if log.Understood {
			known[place{log.Agent, log.Session}], known[place{log.Agent, log.Key}] = true, true
		}
	}
	for _, s := range hookCalls {
		if known[place{s.Agent, s.Session}] || s.Log != "" && known[place{s.Agent, s.Log}] {
			spare = append(spare, s.Key())
		} else {
			stepLogs = append(stepLogs, &evidence.StepLog{Log: &evidence.Log{Agent: s.Agent, Session: s.Session, Thread: s.Thread, Project: s.Project}, Steps: s.Steps})
		}
	}
	return stepLogs, spare
}
