package openclaw

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// transcript reads one session's events, which have one shape wherever they are stored.
type transcript struct {
	*logfile.Reading
	state
	home  string
	names *sync.Map
	// scheduled is set for a session whose key says that a job started it.
	scheduled bool
	// cold is set for a transcript in cold storage.
	cold bool
	// id and at are those of the current event. Copies of an event keep both.
	id string
	at time.Time
	// running has the calls that await their results, and written what Markdown
	// files were last seen to hold. Both only when steps are wanted.
	running logfile.Pending[fileAccess]
	written map[string]string
}

// state is what a later reading needs to go on.
type state struct {
	// Rows is one more than the number of the last row read.
	Rows int64        `cbor:"1,keyasint,omitempty"`
	Span logfile.Span `cbor:"2,keyasint,omitzero"`
	// Calls await their results, and may yield a fact.
	Calls []call `cbor:"3,keyasint,omitempty"`
	// RunID is the hash of the turn's id, Loaded the skill files that it has read, and
	// Typed the hashes of the commands that its prompt named.
	RunID  evidence.MessageID   `cbor:"4,keyasint,omitempty"`
	Loaded []string             `cbor:"5,keyasint,omitempty"`
	Typed  []evidence.MessageID `cbor:"6,keyasint,omitempty"`
	// JobTurn is set while the last of the log's job turns goes on.
	JobTurn bool `cbor:"8,keyasint,omitempty"`
}

func (t *transcript) event(text string) {
	// OpenClaw's notes to itself can be most of a transcript.
	if t.Log.Understood && strings.HasPrefix(text, `{"type":"custom",`) {
		return
	}
	e, ok := t.Parse(text)
	if ok && e.Str("kind") != "" && e.Str("type") == "" {
		// Cold storage wraps each row, among records of other kinds.
		if e.Str("kind") != "event" {
			if !t.cold {
				t.Unrecognized(text)
			}
			return
		}
		e, ok = t.Parse(e.Keep("row", "event_json"))
	}
	if !ok {
		return
	}
	if t.at = e.Time("timestamp"); t.at.IsZero() {
		t.at = evidence.UnixMillis(e.Int("message", "timestamp")).Time()
	}
	// Early ids have only 32 bits.
	t.id = e.Str("id") + "@" + strconv.FormatInt(t.at.UnixMilli(), 36)
	switch message := e.Get("message"); e.Str("type") {
	case "session":
		t.header(e)
	case "message":
		if !t.message(message) {
			t.Unrecognized(text)
		}
	case "reset":
		t.endTurn()
	case "compaction":
		t.Log.Compactions = append(slices.Clip(t.Log.Compactions), t.at)
		t.visit(evidence.Step{Kind: evidence.StepCompaction})
	case "model_change", "thinking_level_change", "custom", "custom_message", "branch_summary", "label", "session_info":
	default:
		t.Unrecognized(text)
	}
}

func (t *transcript) header(e jsonl.Node) {
	if log := t.Log; !log.Understood && e.Str("id") != "" {
		log.Understood, log.Session, log.Started = true, e.Keep("id"), t.at
		if dir := e.Keep("cwd"); dir != "" {
			log.Dir = path.Clean(dir)
		}
		log.Fork = e.Str("parentSession") != ""
	}
}

// copied reports whether the current event is one that a fork took over from its parent.
func (t *transcript) copied() bool { return t.Log.Fork && t.at.Before(t.Log.Started) }

// message reports whether the message had a known shape.
func (t *transcript) message(m jsonl.Node) (known bool) {
	role := m.Str("role")
	if role != "user" && role != "assistant" && role != "toolResult" && role != "custom" {
		return role == "bashExecution"
	}
	t.Log.Understood = true
	if t.Log.Started.IsZero() {
		t.Log.Started = t.at
	}
	known = role == "custom" || hasKnownContent(m)
	switch role {
	case "user":
		t.user(m)
	case "assistant":
		if known {
			t.Reply(t.at)
		}
		t.assistant(m)
	case "toolResult":
		if m.Str("toolCallId") == "" && len(t.Calls) > 0 {
			t.MissCall()
		}
		t.result(m)
	default:
		if m.Str("customType") == "openclaw.nested-tool.v1" {
			t.nested(m.Get("details"))
		}
	}
	return known
}

func (t *transcript) endTurn() {
	t.Span.EndTurn(t.Log, evidence.Success)
	t.RunID, t.Loaded, t.Typed = 0, nil, nil
}

func (t *transcript) user(m jsonl.Node) {
	t.endTurn()
	t.Log.Outcome = ""
	text := unstamped(m.Get("content").Text())
	job, scheduled := jobOf(text)
	relayed := m.Str("provenance", "kind") != "" && m.Str("provenance", "kind") != "external_user"
	switch {
	case t.copied():
	case scheduled || t.scheduled && !relayed && len(t.Log.JobTurns) == 0:
		t.Log.JobTurns, t.JobTurn = append(t.Log.JobTurns, evidence.JobTurn{Time: t.at}), true
		if job != "" && t.Log.Model == "" {
			t.Log.Label = "cron:" + job
		}
	case strings.HasPrefix(text, "[System Message]"):
		t.announced(text)
	case relayed:
	case strings.HasPrefix(text, "[Subagent Context]") && (t.Log.Model == "" || t.Log.Fork):
		// If its key is forgotten, this alone says that it is a sub-agent.
		t.Log.Thread = cmp.Or(t.Log.Thread, t.Log.Session)
	default:
		t.JobTurn = false
	}
	if relayed || scheduled || slices.ContainsFunc(noticeOpenings, func(s string) bool { return strings.HasPrefix(text, s) }) {
		t.visit(evidence.Step{Kind: evidence.StepNotice})
		return
	}
	t.Typed = typedCommands(text)
	if t.Visit != nil {
		t.visit(evidence.Step{Kind: evidence.StepPrompt, Private: evidence.Private{Text: strings.Clone(text)}})
	}
}

func (t *transcript) assistant(m jsonl.Node) {
	if m.Str("provider") == "openclaw" {
		// The gateway mirrored a delivery, or answered a command with no model.
		if m.Str("model") == "gateway-injected" {
			t.Log.Outcome = cmp.Or(t.Log.Outcome, evidence.Success)
		}
		return
	}
	if run := logfile.MessageID(m.Str("__openclaw", "runId")); run != 0 {
		if t.RunID != 0 && t.RunID != run {
			t.endTurn()
		}
		t.RunID = run
	}
	if t.Log.Model == "" {
		t.Log.Model = m.Keep("model")
	}
	usage := m.Get("usage")
	message := evidence.Message{ID: logfile.MessageID(t.id), Tokens: evidence.Tokens{
		Input: usage.Int("input"), Output: usage.Int("output"), CacheRead: usage.Int("cacheRead"), CacheWrite: usage.Int("cacheWrite"),
		CostUSD: usage.Float("cost", "total"),
	}}
	var outcome evidence.Outcome
	switch m.Str("stopReason") {
	case "stop", "length":
		outcome = evidence.Success
	case "error":
		outcome = evidence.Failed
	case "aborted":
		outcome = evidence.Aborted
	}
	// A request that failed before the model wrote anything is no message.
	if outcome == "" || outcome == evidence.Success || message.Tokens.Total() > 0 || m.Get("content").First().Exists() {
		t.Span.Message(t.Log, message, t.at)
		if t.Visit != nil {
			t.visit(evidence.Step{Kind: evidence.StepMessage, Tokens: message.Tokens, Private: evidence.Private{Model: m.Keep("model")}})
		}
	}
	if outcome == evidence.Aborted && !t.JobTurn {
		t.visit(evidence.Step{Kind: evidence.StepInterrupt})
	}
	if turn := t.jobTurn(); turn != nil {
		turn.Spent.Add(message.Tokens)
	}
	t.Span.SetOutcome(t.Log, outcome)
	t.Log.Outcome = outcome
	for block := range m.Get("content").Items {
		if block.Str("type") == "toolCall" {
			if t.callChanged(block) {
				t.MissCall()
			}
			t.call(block.Str("id"), block.Str("name"), block.Get("arguments"), message.ID)
		}
	}
}

// nameIn returns the name in a skill file. The same few files are read again and again, and YAML is slow to parse.
func (t *transcript) nameIn(file *skillfile.File) string {
	header, _, _ := file.Split()
	known, _ := t.names.Load(header)
	name, ok := known.(string)
	if !ok {
		front := file.ParseOrRepair(header, quoteFreeText)
		name = strings.Clone(strings.TrimSpace(front.Text("name")))
		t.names.Store(strings.Clone(header), name)
	}
	return name
}

func (t *transcript) jobTurn() *evidence.JobTurn {
	if !t.JobTurn {
		return nil
	}
	return &t.Log.JobTurns[len(t.Log.JobTurns)-1]
}

func (t *transcript) visit(step evidence.Step) {
	if t.Visit != nil {
		step.ID, step.Time = t.id, evidence.UnixMillisOf(t.at)
		t.Visit(step)
	}
}
