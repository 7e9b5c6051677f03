package evidence

import (
	"slices"
	"time"

	"example.com/st/evidence/intent"
	"example.com/st/evidence/secret"
)

// Footprint is what st keeps of a Step: all of it that is not private.
type Footprint struct {
	Kind       StepKind   `cbor:"1,keyasint"`
	ID         string     `cbor:"2,keyasint,omitempty"`
	Time       UnixMillis `cbor:"3,keyasint,omitempty"`
	End        UnixMillis `cbor:"4,keyasint,omitempty"`
	Tokens     Tokens     `cbor:"5,keyasint,omitzero"`
	Tool       string     `cbor:"6,keyasint,omitempty"`
	Server     string     `cbor:"7,keyasint,omitempty"`
	Action     Action     `cbor:"8,keyasint,omitempty"`
	Outcome    Outcome    `cbor:"9,keyasint,omitempty"`
	ExitCode   *int       `cbor:"10,keyasint,omitempty"`
	Reads      []string   `cbor:"11,keyasint,omitempty"`
	Edits      []Edit     `cbor:"12,keyasint,omitempty"`
	Programs   []Program  `cbor:"13,keyasint,omitempty"`
	Child      string     `cbor:"14,keyasint,omitempty"`
	ChildLabel string     `cbor:"20,keyasint,omitempty"`
	// Intent is all that is kept of a prompt.
	Intent intent.Intent `cbor:"21,keyasint,omitempty"`
}

// Program is a Command without its arguments.
type Program struct {
	Name    string `cbor:"1,keyasint"`
	Check   Check  `cbor:"2,keyasint,omitempty"`
	Decides bool   `cbor:"3,keyasint,omitempty"`
}

// Footprint leaves out the step's text, output and command arguments.
func (s *Step) Footprint() Footprint {
	f := Footprint{
		Kind: s.Kind, ID: s.ID, Time: UnixMillisOf(s.Time), End: UnixMillisOf(s.End), Tokens: s.Tokens,
		Tool: s.Tool, Server: s.Server, Action: s.Action, Outcome: s.Outcome, ExitCode: s.ExitCode,
		Reads: s.Files(), Edits: s.Edits, Child: s.Child, ChildLabel: secret.Mask(s.ChildLabel),
	}
	if s.Kind == StepPrompt {
		f.Intent = intent.Of(s.Text)
	}
	for _, command := range s.Programs() {
		f.Programs = append(f.Programs, Program{Name: command.Name, Check: command.Check, Decides: command.Decides})
	}
	return f
}

// StepLog is the steps of one log, in the order in which they ended. It outlives the log.
type StepLog struct {
	Log   *Log        `cbor:"-"`
	Steps []Footprint `cbor:"1,keyasint,omitempty"`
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

// Add appends a step. A model message that the log repeats stays one step, with its largest usage.
func (t *StepLog) Add(step Step) {
	if step.Kind == StepMessage && step.ID != "" {
		// Repeats follow closely; DropCopies takes any that this misses.
		recent := t.Steps[max(0, len(t.Steps)-16):]
		if i := slices.IndexFunc(recent, func(f Footprint) bool { return f.Kind == StepMessage && f.ID == step.ID }); i >= 0 {
			recent[i].keepLarger(step.Tokens)
			return
		}
	}
	t.Steps = append(t.Steps, step.Footprint())
}

func (f *Footprint) keepLarger(tokens Tokens) {
	if tokens.Total() > f.Tokens.Total() {
		f.Tokens = tokens
	}
}

type stepIdentity struct {
	kind StepKind
	id   string
}

// KeepMissing keeps the steps of an earlier reading that a cut or replaced log no longer shows.
func (t *StepLog) KeepMissing(old *StepLog) {
	if len(old.Steps) == 0 || old.Parser != t.Parser && old.Size <= t.Size {
		return // a better parser overrules the old one
	}
	t.Steps = MergeByKey(t.Steps, old.Steps, func(f Footprint) stepIdentity { return stepIdentity{f.Kind, f.ID} })
}

// DropBefore removes the steps before a time, and reports whether there were any.
func (t *StepLog) DropBefore(before time.Time) bool {
	had := len(t.Steps)
	t.Steps = slices.DeleteFunc(t.Steps, func(f Footprint) bool { return f.Time.Time().Before(before) })
	return len(t.Steps) < had
}

// DropCopies leaves each step only in the step log of the log where it first happened:
// resumed, forked and archived sessions repeat the steps of others.
func DropCopies(stepLogs []*StepLog) {
	ordered := slices.Clone(stepLogs)
	slices.SortFunc(ordered, func(a, b *StepLog) int { return OriginalFirst(a.Log, b.Log) })
	byAgent := map[string]map[stepIdentity]*Footprint{}
	for _, stepLog := range ordered {
		seen := byAgent[stepLog.Log.Agent]
		if seen == nil {
			seen = map[stepIdentity]*Footprint{}
			byAgent[stepLog.Log.Agent] = seen
		}
		kept := stepLog.Steps[:0]
		for _, step := range stepLog.Steps {
			identity := stepIdentity{step.Kind, step.ID}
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

// SumTokens sums what the step log's model messages used.
func (t *StepLog) SumTokens() Tokens {
	var sum Tokens
	for i := range t.Steps {
		sum.Add(t.Steps[i].Tokens)
	}
	return sum
}
