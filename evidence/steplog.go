package evidence

import (
	"slices"
	"time"
)

// StepLog is the steps of one log, in the order in which they ended. It outlives the log.
type StepLog struct {
	Log   *Log   `cbor:"-"`
	Steps []Step `cbor:"1,keyasint,omitempty"`
	// Size, Modified and Parser are those of the Log's cursor when the steps were read.
	Size     int64 `cbor:"2,keyasint,omitempty"`
	Modified int64 `cbor:"3,keyasint,omitempty"`
	Parser   int   `cbor:"4,keyasint,omitempty"`
	// Turn is how the last turn ended; empty while it is open.
	Turn Outcome `cbor:"5,keyasint,omitempty"`
}

// Current reports whether the steps cover as much of the log as its facts do.
func (t *StepLog) Current() bool {
	cursor := t.Log.Cursor
	return t.Size == cursor.Size && t.Modified == cursor.Modified && t.Parser == cursor.Parser
}

// Whole reports whether the steps were read from the log when it had its last known size, by any parser.
func (t *StepLog) Whole() bool { return t.Size == t.Log.Cursor.Size || !t.Log.Understood }

// Add appends a step. A model message that the log repeats stays one step, with its largest usage.
func (t *StepLog) Add(step Step) {
	if step.Kind == StepMessage && step.ID != "" {
		// Repeats follow closely; DropCopies takes any that this misses.
		recent := t.Steps[max(0, len(t.Steps)-16):]
		if i := slices.IndexFunc(recent, func(s Step) bool { return s.Kind == StepMessage && s.ID == step.ID }); i >= 0 {
			recent[i].keepLarger(step.Tokens)
			return
		}
	}
	t.Steps = append(t.Steps, step.Public())
}

func (s *Step) keepLarger(tokens Tokens) {
	if tokens.Total() > s.Tokens.Total() {
		s.Tokens = tokens
	}
}

type stepIdentity struct {
	kind      StepKind
	id, agent string
}

// KeepMissing keeps the steps of an earlier reading that a cut or replaced log no longer shows.
func (t *StepLog) KeepMissing(old *StepLog) {
	if len(old.Steps) == 0 || old.Parser != t.Parser && old.Size <= t.Size {
		return // a better parser overrules the old one
	}
	t.Steps = MergeByKey(t.Steps, old.Steps, func(s Step) stepIdentity { return stepIdentity{kind: s.Kind, id: s.ID} })
}

// DropBefore removes the steps before a time, and reports whether there were any.
func (t *StepLog) DropBefore(before time.Time) bool {
	had := len(t.Steps)
	t.Steps = slices.DeleteFunc(t.Steps, func(s Step) bool { return s.Time.Time().Before(before) })
	return len(t.Steps) < had
}

// DropCopies leaves each step only in the step log of the log where it first happened:
// resumed, forked and archived sessions repeat the steps of others.
func DropCopies(stepLogs []*StepLog) {
	seen := map[stepIdentity]*Step{}
	for _, stepLog := range slices.SortedFunc(slices.Values(stepLogs), func(a, b *StepLog) int { return OriginalFirst(a.Log, b.Log) }) {
		kept := stepLog.Steps[:0]
		for _, step := range stepLog.Steps {
			identity := stepIdentity{step.Kind, step.ID, stepLog.Log.Agent}
			if first := seen[identity]; first != nil && step.ID != "" {
				first.keepLarger(step.Tokens)
				continue
			}
			kept = append(kept, step)
			seen[identity] = &kept[len(kept)-1]
		}
		stepLog.Steps = kept
	}
}

// UnsavedSteps tells, for each thread whose step logs were added, whether none of them is Whole.
// A log that was moved or archived is on record twice, and one of the two is enough.
type UnsavedSteps map[Thread]bool

// Thread names one thread of one session.
type Thread struct{ Agent, Session, ID string }

// ThreadOf returns the thread that a log is of.
func ThreadOf(log *Log) Thread { return Thread{log.Agent, log.Session, log.Thread} }

// Add takes in a step log that has been brought up to date, as far as its log allowed.
func (u UnsavedSteps) Add(stepLog *StepLog) {
	unsaved, met := u[ThreadOf(stepLog.Log)]
	u[ThreadOf(stepLog.Log)] = (unsaved || !met) && !stepLog.Whole()
}

// Sessions counts the sessions that have a thread with unsaved steps.
func (u UnsavedSteps) Sessions() int {
	sessions := map[Thread]bool{}
	for thread, unsaved := range u {
		if unsaved {
			sessions[Thread{Agent: thread.Agent, Session: thread.Session}] = true
		}
	}
	return len(sessions)
}
