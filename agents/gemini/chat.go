package gemini

import (
	"strings"
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

// chat reads the log of one session or subagent. It takes messages as they were first
// written, and never applies $set, $patch or $rewindTo: those edit what the model
// remembers, and would erase fires that happened.
type chat struct {
	*logfile.Reading
	state
	// home is the user's, dir is where the session started, and parent is a subagent's session.
	home, dir, parent string
	// useAt finds a use by its id. It is built when first needed.
	useAt map[string]int
	// running has the tool calls that await their results, when steps are wanted.
	running logfile.Pending[struct{}]
}

// state is what a later reading needs to go on.
type state struct {
	Span logfile.Span `cbor:"1,keyasint,omitzero"`
	// Recent has the last messages of the model, which are written again as their calls progress.
	Recent []messageProgress `cbor:"2,keyasint,omitempty"`
	// Typed is set between a typed fire and the prompt that it belongs to. MaybeModel is set
	// with it when the call may yet prove to be the model's.
	Typed      bool `cbor:"3,keyasint,omitempty"`
	MaybeModel bool `cbor:"4,keyasint,omitempty"`
	// Echo is the time of the last message of a history that is being written out again.
	Echo time.Time `cbor:"5,keyasint,omitzero"`
	// HasMessages is set by a message of a known type.
	HasMessages bool `cbor:"6,keyasint,omitempty"`
	// Summary is the id of the message that the last compression left.
	Summary string `cbor:"8,keyasint,omitempty"`
}

// skillToolNeedle is the end of activateTool's name, and of any that callChanged takes for its successor.
var skillToolNeedle, summaryNeedle = jsonl.NewNeedle(`kill"`, 'k'), jsonl.NewNeedle(summaryEnd, '>')

// head is long enough to hold the fields that the CLI writes before a message's content.
const head = 160

// mayHoldFact tells, without parsing, whether a line could hold a fact. A line in any shape
// but the CLI's own is parsed.
func (c *chat) mayHoldFact(line string) bool {
	if strings.HasPrefix(line, `{"$`) {
		return !c.Echo.IsZero() || summaryNeedle.In(line) && (c.Summary == "" || !strings.Contains(line, c.Summary))
	}
	if !c.HasMessages || !c.Echo.IsZero() || !strings.HasPrefix(line, `{"id":"`) {
		return true
	}
	switch _, kind, _ := strings.Cut(jsonl.Head(line, head), `Z","type":"`); {
	case strings.HasPrefix(kind, `user","content":[{"functionResponse"`):
		return false
	case strings.HasPrefix(kind, `gemini"`):
		return c.Visit != nil || c.Span.Active() || c.Log.Model == "" || skillToolNeedle.In(line) || logfile.MayTouch(line) || !c.skipReply(line)
	}
	return true
}

// skipReply notes a reply without parsing it. The CLI dates a line near its start.
func (c *chat) skipReply(line string) bool {
	_, stamp, _ := strings.Cut(jsonl.Head(line, head), `"timestamp":"`)
	stamp, _, _ = strings.Cut(stamp, `"`)
	return c.SkipReply(stamp)
}

func (c *chat) line(line string) {
	if !c.mayHoldFact(line) {
		return
	}
	record, ok := c.Parse(line)
	if !ok {
		return
	}
	switch kind := record.Str("type"); {
	case kind == "gemini" && record.Str("id") != "":
		c.HasMessages = true
		c.checkReply(record, line)
		c.reply(record)
	case kind == "user" && record.Get("content").Exists():
		c.HasMessages = true
		c.user(record)
	case kind == "error":
		c.Span.SetOutcome(c.Log, evidence.Failed)
	case kind == "info" || kind == "warning":
		c.Echo = time.Time{}
		if strings.HasPrefix(record.Str("content"), "Request cancelled") {
			c.Span.SetOutcome(c.Log, evidence.Aborted)
			c.visit(record, evidence.Step{Kind: evidence.StepInterrupt})
		}
	case record.Get("$set").Exists(), record.Get("$patch").Exists(), record.Get("$rewindTo").Exists():
		c.edit(record.Get("$set"))
	case kind == "" && record.Str("sessionId") != "":
		c.header(record.Keep("sessionId"), record.Str("startTime"), record.Str("kind"))
	default:
		c.Unrecognized(line)
	}
}

// checkReply notes whether a message on the model's side has a known shape.
func (c *chat) checkReply(record jsonl.Node, line string) {
	calls := record.Get("toolCalls")
	if !record.Get("content").IsText() && !calls.Exists() || !calls.First().Exists() && isResponse(record) && strings.Contains(line, `"`+activateTool+`"`) {
		c.Unrecognized(line)
		return
	}
	c.Reply(record.Time("timestamp"))
	for call := range calls.Items {
		if callChanged(call) {
			c.MissCall()
		}
	}
}

// callChanged reports whether a call may load a skill, in a form that st does not know.
func callChanged(call jsonl.Node) bool {
	name := call.Str("name")
	if name != activateTool {
		return name == "" || strings.HasSuffix(strings.ToLower(name), "skill") && !strings.HasPrefix(name, "mcp_") && !strings.Contains(name, "__")
	}
	switch call.Str("status") {
	case "success":
		return call.Str("args", "name") == ""
	case "error", "cancelled", "scheduled", "validating", "executing", "awaiting_approval":
		return false
	}
	return true
}

// edit notes that a new history is in place. Before $patch, a compression shows nowhere else.
func (c *chat) edit(set jsonl.Node) {
	if set.Exists() && !set.Get("messages").Exists() {
		return
	}
	c.Echo = time.Time{}
	for message := range set.Get("messages").Items {
		if isSummary(message) {
			c.compressed(message)
			return
		}
	}
}

// header takes the first one; a resume may write another.
func (c *chat) header(session, started, kind string) {
	if c.Log.Session == "" && session != "" {
		c.identify(session, kind == "subagent")
	}
	if c.Log.Started.IsZero() {
		c.Log.Started = jsonl.ParseTime(started)
	}
}

func (c *chat) identify(id string, subagent bool) {
	c.Log.Session = id
	if c.parent != "" {
		c.Log.Session, c.Log.Thread = c.parent, id
	} else if subagent {
		c.Log.Thread = id
	}
}
