package evidence

import (
	"slices"
	"time"
)

// UseKind tells the ways apart in which a log mentions a skill at work.
type UseKind string

// The kinds of use.
const (
	// Fire is one successful activation.
	Fire UseKind = "fire"
	// FailedCall is a refused activation.
	FailedCall UseKind = "failed"
	// Preload is a subagent starting with the skill in its context.
	Preload UseKind = "preload"
	// HookPreload is a hook putting a text with a skill's frontmatter into the context. It is a preload if a skill has that name.
	HookPreload UseKind = "hook"
	// Touch is the model reading or running a file that may be a skill's, with no fire. Its path is that file, and it has no name.
	Touch UseKind = "touch"
	// ContinuedWork is work done under a skill that fired in another log.
	ContinuedWork UseKind = "carried"
)

// Indirect reports whether a use of this kind is only a sign of a skill, which counts if such a skill exists.
func (k UseKind) Indirect() bool { return k == Touch || k == HookPreload }

// Actor is who fired a skill.
type Actor string

// The actors.
const (
	ByModel Actor = "model"
	ByUser  Actor = "user"
)

// Refusal is why a call failed, or why nothing came of a fire.
type Refusal string

// The refusals. A log's own error text is never kept.
const (
	RefusedUnknown  Refusal = "unknown-skill"
	RefusedByRule   Refusal = "denied-by-rule"
	RefusedByUser   Refusal = "not-approved"
	RefusedDisabled Refusal = "turned-off"
	RefusedManual   Refusal = "manual-only"
	RefusedNoTool   Refusal = "tool-withheld"
	RefusedOther    Refusal = "error"
	// These are loads that a shell command in the skill's body cut short. It ran and failed, no rule
	// allowed it, a rule denied it, or it does something that no rule for a command can allow.
	RefusedCommand           Refusal = "command-failed"
	RefusedCommandUnapproved Refusal = "command-not-approved"
	RefusedCommandDenied     Refusal = "command-denied"
	RefusedCommandUnchecked  Refusal = "command-not-checkable"
	// RefusedModel is that of a fire: the skill loaded, and the next request was refused for its model.
	RefusedModel Refusal = "model-refused"
)

// Reason words why a call failed, as a part of a sentence.
func (r Refusal) Reason() string {
	switch r {
	case RefusedUnknown:
		return "the session offered the model no skill of that name"
	case RefusedByRule:
		return "a permission rule denied it"
	case RefusedByUser:
		return "it needed approval and got none"
	case RefusedDisabled:
		return "the skill was switched off"
	case RefusedManual:
		return "only the user may call the skill"
	case RefusedNoTool:
		return "the session was not allowed the tool that loads skills"
	case RefusedCommand:
		return "a shell command that the skill runs as it loads failed"
	case RefusedCommandUnapproved:
		return "a shell command that the skill runs as it loads needs approval, and the agent cannot ask for that while loading"
	case RefusedCommandDenied:
		return "a permission rule denies a shell command that the skill runs as it loads"
	case RefusedCommandUnchecked:
		return "the permission check stopped a shell command that the skill runs as it loads, because of a variable, a nested command or a file that it may not touch"
	default:
		return "the call returned an error"
	}
}

// OfCommand reports whether a command in the skill's body cut the load short.
func (r Refusal) OfCommand() bool {
	return r == RefusedCommand || r == RefusedCommandUnapproved || r == RefusedCommandDenied || r == RefusedCommandUnchecked
}

// Use is a fire, a failed call or a preload as one log shows it, with the work done under it.
type Use struct {
	// ID is the same in every log that copies the use, and unique otherwise.
	ID   string  `cbor:"1,keyasint"`
	Kind UseKind `cbor:"2,keyasint"`
	// Name is the best that the log gives. It may be an alias, or a guess from the folder.
	Name string `cbor:"3,keyasint"`
	// Path is the file that was loaded, where the log says.
	Path    string    `cbor:"4,keyasint,omitempty"`
	By      Actor     `cbor:"5,keyasint,omitempty"`
	Time    time.Time `cbor:"6,keyasint,omitzero"`
	End     time.Time `cbor:"7,keyasint,omitzero"`
	Refusal Refusal   `cbor:"8,keyasint,omitempty"`
	// Child is the subagent thread in which a forked skill runs.
	Child string `cbor:"9,keyasint,omitempty"`
	// BodyTokens is the size of what this fire loaded, where the log holds it.
	BodyTokens int         `cbor:"10,keyasint,omitempty"`
	Messages   Messages    `cbor:"11,keyasint,omitzero"`
	Tools      []ToolCount `cbor:"12,keyasint,omitempty"`
	// Outcome is how the work under the skill ended; empty while its turn is open.
	Outcome Outcome `cbor:"13,keyasint,omitempty"`
	// Version is that of the file at Path, where the hook's scan has read it.
	Version string `cbor:"30,keyasint,omitempty"`
	// BodyChars is the size in characters, for an agent whose compaction goes by those.
	BodyChars int `cbor:"40,keyasint,omitempty"`
}

// Outcome is how a tool call or a turn ended, by the agent's own flag or exit code.
type Outcome string

// The outcomes.
const (
	Success Outcome = "success"
	Failed  Outcome = "failed"
	Aborted Outcome = "aborted"
	Unknown Outcome = "unknown"
	// Running is for reports only: a stored outcome is empty until it is known.
	Running Outcome = "running"
)

// Tokens is what model responses used. The four counts do not overlap.
type Tokens struct {
	_          struct{} `cbor:",toarray"`
	Input      int64    `json:"input"`
	Output     int64    `json:"output"`
	CacheRead  int64    `json:"cache_read"`
	CacheWrite int64    `json:"cache_write"`
	// CostUSD is the agent's own figure; most give none. Without a tag of its own, cbor would follow JSON's.
	CostUSD float64 `json:"-" cbor:"cost"`
}

// Total is the sum of the four counts.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Add adds other to t.
func (t *Tokens) Add(other Tokens) {
	t.Input += other.Input
	t.Output += other.Output
	t.CacheRead += other.CacheRead
	t.CacheWrite += other.CacheWrite
	t.CostUSD += other.CostUSD
}

// ToolCount is how often one tool was called.
type ToolCount struct {
	_     struct{} `cbor:",toarray"`
	Tool  string   `json:"tool"`
	Count int      `json:"count"`
}

// CountTool adds n calls of tool to counts.
func CountTool(counts []ToolCount, tool string, n int) []ToolCount {
	if i := slices.IndexFunc(counts, func(c ToolCount) bool { return c.Tool == tool }); i >= 0 {
		counts[i].Count += n
		return counts
	}
	return append(counts, ToolCount{Tool: tool, Count: n})
}

// Skipped is a scheduled run that the agent chose not to carry out.
const Skipped Outcome = "skipped"

// CountMessage counts a message for the use, once however many lines repeat it.
func (u *Use) CountMessage(message Message, at time.Time) {
	if at.After(u.End) {
		u.End = at
	}
	// Repeats follow closely; any that this misses are dropped when logs are merged.
	recent := u.Messages[max(0, len(u.Messages)-4):]
	if i := slices.IndexFunc(recent, func(m Message) bool { return m.ID == message.ID }); i < 0 {
		u.Messages = append(u.Messages, message)
	} else if message.Tokens.Total() > recent[i].Tokens.Total() {
		recent[i] = message
	}
}
