package codex

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

// rollout reads one thread's file.
type rollout struct {
	*logfile.Reading
	state
	// record is the current line.
	record
	agent *Agent
	// catalog is made from the current listing when a path is first looked up.
	catalog *catalog
	// parsed is the last command that was parsed, and reads are its own.
	parsed command
	reads  []shell.Read
	// running has the tool calls that await their results, when steps are wanted.
	running logfile.Pending[callState]
}

// state is what a later reading needs to go on.
type state struct {
	Current turn `cbor:"1,keyasint,omitzero"`
	// Turns counts the turns so far, and Origin is the oldest session that the file descends from.
	Turns  int    `cbor:"2,keyasint,omitempty"`
	Origin string `cbor:"3,keyasint,omitempty"`
	// Fork is the id of the thread, if it began as a copy of another.
	Fork string `cbor:"4,keyasint,omitempty"`
	// OwnFrom is the ordinal of a subagent's first own record. Where no ordinal marks
	// that, Inherited is set while the records are a copy that the original tells better.
	OwnFrom   int  `cbor:"5,keyasint,omitempty"`
	Inherited bool `cbor:"6,keyasint,omitempty"`
	// Dir and Model are the latest.
	Dir   string `cbor:"7,keyasint,omitempty"`
	Model string `cbor:"8,keyasint,omitempty"`
	// Listing is the latest, and Unlisted is set from a compaction until it is shown again.
	Listing  evidence.ListingID `cbor:"9,keyasint,omitempty"`
	Unlisted bool               `cbor:"10,keyasint,omitempty"`
	// HasUsageRecords is set once the file has shown a usage record. Until then usage comes
	// from token counts, and Total is the running sum in the last of them.
	HasUsageRecords bool  `cbor:"11,keyasint,omitempty"`
	Total           int64 `cbor:"12,keyasint,omitempty"`
}

// turn is the work that one prompt starts.
type turn struct {
	// ID is Codex's own. Key is that, or for a release without any a stand-in that copies share.
	ID  string `cbor:"1,keyasint,omitempty"`
	Key string `cbor:"2,keyasint,omitempty"`
	// Began is set for a turn that a fork has copied under new timestamps.
	Began time.Time `cbor:"3,keyasint,omitzero"`
	// FirstUse is where its uses start in the log's.
	FirstUse int          `cbor:"4,keyasint,omitempty"`
	Span     logfile.Span `cbor:"5,keyasint,omitzero"`
	Ended    bool         `cbor:"6,keyasint,omitempty"`
	Response response     `cbor:"7,keyasint,omitzero"`
	// Calls are those that may read a skill and await their results.
	Calls []call `cbor:"8,keyasint,omitempty"`
	// Scripting is set from a code-mode call until it shows a nested call or ends.
	Scripting bool `cbor:"9,keyasint,omitempty"`
	// StartLost is set when the log begins in the middle of the turn.
	StartLost bool `cbor:"10,keyasint,omitempty"`
}

func (r *rollout) line(line string) {
	r.read(line)
	switch {
	case r.kind == "session_meta":
		r.meta()
	case r.subkind == "task_started", r.subkind == "turn_started":
		if start := r.tree(); start.Exists() {
			r.startTurn(start.Keep("turn_id"), start.Int("started_at"))
		}
	case r.kind == "turn_context":
		r.context()
	case !r.known():
		r.Unrecognized(line)
	case r.subkind == "message":
		r.message()
	case r.inherited():
	case r.kind == "response_item":
		r.responseItem()
	case r.kind == "event_msg":
		r.event()
	case r.kind == "token_usage_record":
		r.usageRecord()
	case r.kind == "world_state" && (r.Unlisted || r.Listing == 0):
		r.addListing(r.tree().Str("state", "host_skills", "body"))
	case r.kind == "compacted":
		// It repeats earlier prompts, skills and usage, none of which happened again.
		r.Unlisted = true
		r.Log.Compactions = append(r.Log.Compactions, r.time())
		r.visit(evidence.Step{Kind: evidence.StepCompaction, ID: fmt.Sprintf("%s:compaction:%d", r.Current.Key, r.Current.Response.Number)})
	}
}

// tree parses the whole payload, which is the faster way to fields that lie in or
// behind its bulk. A damaged line is counted, and reads as empty.
func (r *rollout) tree() jsonl.Node {
	if !r.parsedWhole {
		r.parsedWhole = true
		if r.root, _ = r.Parse(r.text); !r.bare {
			r.root = r.root.Get("payload")
		}
	}
	return r.root
}

func (r *rollout) inherited() bool {
	return r.Inherited || r.ordinal >= 0 && r.ordinal < r.OwnFrom
}

// time is when the current line happened.
func (r *rollout) time() time.Time {
	if !r.Current.Began.IsZero() {
		return r.Current.Began
	}
	if at := r.written(); !at.IsZero() {
		return at
	}
	return r.Log.Started
}

// meta reads a session_meta. Only the first describes the file; later ones are
// its ancestors', or those of rollouts that were joined to it.
func (r *rollout) meta() {
	meta, log := r.tree(), r.Log
	id, forkedFrom := meta.Keep("id"), meta.Keep("forked_from_id")
	if id == "" {
		r.Unrecognized(r.text)
		return
	}
	r.Origin = cmp.Or(forkedFrom, id)
	if forkedFrom != "" && id > r.Fork {
		r.Fork = id
	}
	if r.WasThreadOtherThan(id) {
		r.recognize() // its own header is gone, and this is the copy of its parent's
	}
	if log.Session != "" && log.Session != r.Key {
		return
	}
	log.Understood, log.Session, log.Version, log.Dir = true, id, meta.Keep("cli_version"), meta.Keep("cwd")
	log.Started, r.Dir = cmp.Or(meta.Time("timestamp"), r.written()), log.Dir
	r.OwnFrom = int(meta.Int("subagent_history_start_ordinal"))
	// Whatever a fork has before its first turn is a replay.
	r.Inherited = forkedFrom != "" && r.OwnFrom == 0

	subagent := meta.Get("source", "subagent")
	parent := cmp.Or(meta.Keep("parent_thread_id"), subagent.Keep("thread_spawn", "parent_thread_id"))
	if parent == "" && !subagent.Exists() {
		return
	}
	log.Thread, log.Session = id, cmp.Or(parent, id)
	if root := meta.Keep("session_id"); root != "" && root != id && root != parent {
		log.Session, log.Parent = root, parent
	}
	log.Label = cmp.Or(meta.Keep("agent_role"), meta.Keep("agent_nickname"), subagent.Keep())
}

// recognize notes that the file is a rollout, for one that has lost its first line.
func (r *rollout) recognize() {
	if log := r.Log; !log.Understood {
		log.Understood, log.Started = true, r.time()
		r.NameWithoutHeader(r.Key)
		r.Dir = cmp.Or(r.Dir, log.Dir)
	}
}

func (r *rollout) context() {
	context := r.tree()
	if id := context.Str("turn_id"); id != "" && id != r.Current.ID {
		r.startTurn(strings.Clone(id), 0)
	} else if id == "" && r.Current.ID == "" {
		r.Inherited = false
	}
	if dir := context.Str("cwd"); dir != "" && dir != r.Dir {
		r.Dir = strings.Clone(dir)
		r.Log.Dir = cmp.Or(r.Log.Dir, r.Dir)
	}
	if model := context.Str("model"); model != "" && model != r.Model {
		r.Model = strings.Clone(model)
	}
	if !r.inherited() {
		r.Log.Model = r.Model
	}
}

// startTurn begins the turn with the given id, if it has one, and start in Unix seconds.
func (r *rollout) startTurn(id string, started int64) {
	r.recognize()
	r.endTurn(evidence.Unknown)
	r.Turns++
	r.Current = turn{ID: id, Key: id, FirstUse: len(r.Log.Uses)}
	if id == "" {
		r.Current.Key = fmt.Sprintf("%s:%d:%d", cmp.Or(r.Origin, r.Key), r.Turns, r.Total)
	}
	copied := madeBefore(id, r.Fork)
	// A subagent's copy lacks the calls, so it would give one skill the next one's work.
	r.Inherited = copied && r.OwnFrom == 0 && !r.Log.Main()
	if copied && started > 0 {
		r.Current.Began = time.Unix(started, 0).UTC()
	}
	r.Current.Span.SetOutcome(r.Log, "")
	r.Log.Outcome = ""
}

// followTurn starts the turn that the current line belongs to, if the log has lost the start of that turn.
func (r *rollout) followTurn() {
	id := cmp.Or(r.tree().Str("turn_id"), r.tree().Str(passthrough, "turn_id"))
	if id != "" && (r.Current.Key == "" || r.Current.StartLost) || madeBefore(r.Current.ID, id) {
		r.startTurn(strings.Clone(id), 0)
	}
}

// madeBefore compares two ids of version 7, which start with the time of their making.
func madeBefore(a, b string) bool {
	const clock = len("00000000-0000-")
	timed := func(id string) bool { return len(id) > clock && id[clock] == '7' }
	return timed(a) && timed(b) && a[:clock] < b[:clock]
}

func (r *rollout) endTurn(outcome evidence.Outcome) {
	r.closeResponse()
	r.Current.Span.EndTurn(r.Log, outcome)
	r.Current.Ended, r.Current.Calls, r.Log.Outcome = true, nil, outcome
}

func (r *rollout) event() {
	switch r.subkind {
	case "token_count":
		r.tokenCount()
	case "item_completed":
		r.completed()
	case "exec_command_end":
		r.ended(commandItem, r.payload, "call_id")
	case "patch_apply_end":
		r.ended(patchItem, r.payload, "call_id")
	case "mcp_tool_call_end":
		r.ended(mcpItem, r.payload, "call_id")
	case "user_message":
		r.promptBegins()
		r.visitPrompt("message")
	case "task_complete", "turn_complete":
		if r.tree().Get("error", "message").Exists() {
			r.endTurn(evidence.Failed)
		} else {
			r.endTurn(evidence.Success)
		}
	case "turn_aborted":
		r.endTurn(evidence.Aborted)
		if r.str("reason") == "interrupted" {
			r.visit(evidence.Step{Kind: evidence.StepInterrupt, ID: r.Current.Key})
		}
	}
}
