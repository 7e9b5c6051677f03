package runs

import (
	"time"

	"github.com/fxamacker/cbor/v2"

	"example.com/st/evidence"
)

// EventSource is where an event of a run comes from.
type EventSource string

// The sources of events.
const (
	FromRun        EventSource = "run"
	FromProbe      EventSource = "probe"
	FromLog        EventSource = "log"
	FromHook       EventSource = "hook"
	FromDeclared   EventSource = "declared"
	FromReflection EventSource = "reflected"
)

// EventKind is what happened in an event.
type EventKind string

// The kinds of event.
const (
	EventStart EventKind = "start"
	EventExit  EventKind = "exit"
	// EventNotice is something that st lost or could not do, in Text.
	EventNotice EventKind = "notice"
	// EventGap is a notice that the probe may have missed reads.
	EventGap EventKind = "gap"
	// EventOverlap is the run in ID working at the same time, with its folders of skills
	// in Details. EventOverlapEnded is that run ending.
	EventOverlap      EventKind = "overlap"
	EventOverlapEnded EventKind = "overlap-ended"
	// EventOwnReads is another st reading the skills, for DurationMS.
	EventOwnReads EventKind = "own-reads"
	// EventConnected is the agent listing the tools of st's MCP server.
	EventConnected EventKind = "connected"

	// EventRead is a read of a skill's file. EventFolder, the opening of a folder, only helps to tell a sweep.
	EventRead   EventKind = "read"
	EventFolder EventKind = "folder"
	// EventSweep is Count files read at once, as discovery or a search does.
	EventSweep EventKind = "sweep"

	// EventSession names a session in ID, its log in File, and that log's size at the time in Count.
	EventSession EventKind = "session"
	EventPrompt  EventKind = "prompt"
	EventStop    EventKind = "stop"
	// EventInterrupt is the user stopping a turn.
	EventInterrupt  EventKind = "interrupt"
	EventCompaction EventKind = "compaction"
	EventFire       EventKind = "fire"
	EventPreload    EventKind = "preload"
	EventFailedCall EventKind = "failed-call"
	EventTool       EventKind = "tool"
	// EventSubagentCall is a subagent's call to st. It only gives its thread to what was said in the call with that ID.
	EventSubagentCall EventKind = "subagent-call"

	// These are the model's own word.
	EventContext       EventKind = "context"
	EventSkillStarted  EventKind = "skill_use_started"
	EventReferenceRead EventKind = "skill_reference_read"
	EventSkillFinished EventKind = "skill_use_finished"
	EventRemark        EventKind = "remark"
	EventReflection    EventKind = "reflection"
	// EventRefused is a call to st's Tool that st could not read, for the reason in Text, or that the agent did not pass on.
	EventRefused EventKind = "refused-declaration"
)

// Event is one line of a run's timeline. Those of logs and hooks are derived from steps and uses,
// and it holds no prompt, argument or output.
type Event struct {
	Time   time.Time   `cbor:"1,keyasint" json:"time"`
	Source EventSource `cbor:"2,keyasint" json:"source"`
	Kind   EventKind   `cbor:"3,keyasint" json:"kind"`
	// ID is the agent's id for a call, by which a hook's event and the log's are one.
	ID string `cbor:"4,keyasint,omitempty" json:"id,omitzero"`
	// Thread is the subagent in which it happened.
	Thread string         `cbor:"5,keyasint,omitempty" json:"thread,omitzero"`
	Skill  string         `cbor:"6,keyasint,omitempty" json:"skill,omitzero"`
	File   string         `cbor:"7,keyasint,omitempty" json:"file,omitzero"`
	By     evidence.Actor `cbor:"8,keyasint,omitempty" json:"by,omitzero"`

	Tool       string           `cbor:"9,keyasint,omitempty" json:"tool,omitzero"`
	Action     evidence.Action  `cbor:"10,keyasint,omitempty" json:"action,omitzero"`
	Commands   Commands         `cbor:"11,keyasint,omitempty" json:"commands,omitempty"`
	Outcome    evidence.Outcome `cbor:"12,keyasint,omitempty" json:"outcome,omitzero"`
	ExitCode   *int             `cbor:"13,keyasint,omitempty" json:"exit_code,omitzero"`
	DurationMS int64            `cbor:"14,keyasint,omitempty" json:"duration_ms,omitzero"`

	// Count is how many reads or files the event stands for.
	Count int64 `cbor:"15,keyasint,omitempty" json:"count,omitzero"`
	// Shared is set on a read that another run may have made.
	Shared bool `cbor:"16,keyasint,omitempty" json:"shared,omitzero"`
	// Text is st's own words, or what the model said to st.
	Text    string   `cbor:"17,keyasint,omitempty" json:"text,omitzero"`
	Details []Detail `cbor:"18,keyasint,omitempty" json:"details,omitempty"`
	// Reflection is set until the run is judged, and then moves to the Recording.
	Reflection *Reflection `cbor:"19,keyasint,omitempty" json:"-"`
}

// EventKey is the same for all reports of one event, if that has an ID.
type EventKey struct {
	kind     EventKind
	id, file string
}

// Key tells the reads of one call apart by their files.
func (e *Event) Key() EventKey {
	if e.Kind == EventRead {
		return EventKey{e.Kind, e.ID, e.File}
	}
	return EventKey{kind: e.Kind, id: e.ID}
}

// Commands are the commands of a tool event.
type Commands []evidence.Command

// UnmarshalCBOR also reads the events of the first format, which have a command's outcome under key 3.
func (c *Commands) UnmarshalCBOR(data []byte) error {
	var stored []struct {
		evidence.Command
		Third any `cbor:"3,keyasint"`
	}
	err := cbor.Unmarshal(data, &stored)
	for _, command := range stored {
		if outcome, ok := command.Third.(string); ok {
			command.Outcome = evidence.Outcome(outcome)
		}
		*c = append(*c, command.Command)
	}
	return err
}

// Detail is one further field of a declaration or reflection, under the name that the model used.
type Detail struct {
	Name   string   `cbor:"1,keyasint" json:"name"`
	Values []string `cbor:"2,keyasint" json:"values"`
}

// DetailEventType is the detail of a remark that has the model's own name for the event.
const DetailEventType = "event_type"

// Detail returns the values of one of the event's details.
func (e *Event) Detail(name string) []string {
	for _, detail := range e.Details {
		if detail.Name == name {
			return detail.Values
		}
	}
	return nil
}

// Reflection is the model's account of a task that it finished.
type Reflection struct {
	Time    time.Time `cbor:"1,keyasint" json:"time"`
	Outcome string    `cbor:"2,keyasint,omitempty" json:"task_outcome"`
	Summary string    `cbor:"3,keyasint,omitempty" json:"summary"`
	// SkillsUsed, SkillsRead and ReferencesRead hold names or paths, and feed the matrix.
	SkillsUsed     []string `cbor:"4,keyasint,omitempty" json:"skills_used"`
	SkillsRead     []string `cbor:"5,keyasint,omitempty" json:"skills_read"`
	ReferencesRead []string `cbor:"6,keyasint,omitempty" json:"references_read"`
	// Details has the rest: steps followed and skipped, uncertainties, recommended changes.
	Details []Detail `cbor:"7,keyasint,omitempty" json:"details"`
}

// End is the event's time plus its duration.
func (e *Event) End() time.Time { return e.Time.Add(time.Duration(e.DurationMS) * time.Millisecond) }
