package gemini

import (
	"slices"
	"strings"
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

// messageProgress is how much of one message has been read.
type messageProgress struct {
	_  struct{} `cbor:",toarray"`
	ID evidence.MessageID
	// Under has the uses that the message counts for.
	Under []int
	// Tokens is its total so far, or -1 until it has been counted.
	Tokens int64
	// Calls is how many of its calls were counted, and Ended has the ids of those given out as steps.
	Calls   int
	Ended   []evidence.MessageID
	Counter logfile.Counter
}

// maxRecent is how many messages back one may be written again. The CLI goes back by one or two.
const maxRecent = 4

// reply reads a message on the model's side, which may be one that was read before.
func (c *chat) reply(record jsonl.Node) {
	calls, byModel := record.Get("toolCalls"), isResponse(record)
	if !byModel && !calls.Exists() {
		c.echoes(record.Time("timestamp"))
		return
	}
	c.Echo = time.Time{}
	w, fresh := c.progressOf(logfile.MessageID(record.Str("id")))
	if byModel {
		if fresh && c.MaybeModel {
			c.creditModel()
		}
		c.respond(record, w)
	}
	n := 0
	for call := range calls.Items {
		n++
		if n > w.Calls {
			w.Calls = n
			c.count(call, w, byModel)
		}
		if call.Str("name") == activateTool {
			c.activate(record, call, byModel)
		}
		if tool, args := call.Str("name"), call.Get("args"); (strings.HasPrefix(tool, "read_") || tool == "run_shell_command") && logfile.MayTouch(args.JSON()) {
			c.Touch(toolStep(tool, args, c.dir, c.home), record.Time("timestamp"))
		}
		if c.Visit != nil {
			c.visitCall(record, call, w)
		}
	}
	if fresh && byModel && n == 0 {
		c.Span.SetOutcome(c.Log, evidence.Success) // the closing reply, unless calls follow
	}
}

// isResponse tells the model's own messages from those that the CLI makes up: echoes
// and placeholders, whose content is a list of parts, and the holder of a typed call.
func isResponse(record jsonl.Node) bool {
	if record.Get("tokens", "input").Exists() {
		return true
	}
	for range record.Get("content").Items {
		return record.Str("model") != "" && !holdsOnlyTyped(record)
	}
	return record.Str("content") != "" || !holdsOnlyTyped(record)
}

func holdsOnlyTyped(record jsonl.Node) (only bool) {
	for call := range record.Get("toolCalls").Items {
		only = looksTyped(call)
		if !only {
			break
		}
	}
	return only
}

// looksTyped goes by the id that the CLI gives its own call. Early versions gave the
// same kind to the model's calls: see creditModel.
func looksTyped(call jsonl.Node) bool { return strings.HasPrefix(call.Str("id"), activateTool+"-") }

// creditModel gives the model the fires that looked typed but had no prompt of their own.
func (c *chat) creditModel() {
	for _, i := range c.Span.Open {
		c.Log.Uses[i].By = evidence.ByModel
	}
	c.Typed, c.MaybeModel = false, false
}

func (c *chat) progressOf(id evidence.MessageID) (w *messageProgress, fresh bool) {
	if i := slices.IndexFunc(c.Recent, func(w messageProgress) bool { return w.ID == id }); i >= 0 {
		return &c.Recent[i], false
	}
	if len(c.Recent) >= maxRecent {
		c.Recent = slices.Delete(c.Recent, 0, 1)
	}
	c.Recent = append(c.Recent, messageProgress{ID: id, Under: slices.Clip(c.Span.Open), Tokens: -1})
	return &c.Recent[len(c.Recent)-1], true
}

// respond counts a response, and again only if its usage has since been added.
func (c *chat) respond(record jsonl.Node, w *messageProgress) {
	usage := record.Get("tokens")
	cached := max(0, usage.Int("cached"))
	message := evidence.Message{ID: w.ID, Tokens: evidence.Tokens{
		Input: max(0, usage.Int("input")+usage.Int("tool")-cached), CacheRead: cached,
		Output: max(0, usage.Int("output")+usage.Int("thoughts")),
	}}
	if message.Tokens.Total() <= w.Tokens {
		return
	}
	w.Tokens = message.Tokens.Total()
	if c.Log.Model == "" {
		c.Log.Model = record.Keep("model")
	}
	w.Counter.Message(c.Log, w.Under, message, record.Time("timestamp"))
	if c.Visit != nil {
		c.visit(record, evidence.Step{Kind: evidence.StepMessage, Tokens: message.Tokens, Private: evidence.Private{Model: record.Keep("model")}})
	}
}

// finishTool is the call with which a subagent hands in its answer.
const finishTool = "complete_task"

// count adds a call to the work done under the message's skills.
func (c *chat) count(call jsonl.Node, w *messageProgress, byModel bool) {
	if !byModel || looksTyped(call) || len(w.Under) == 0 {
		return
	}
	tool := call.Keep("name")
	w.Counter.Call(c.Log, w.Under, w.ID, tool)
	if tool == finishTool {
		c.Span.SetOutcome(c.Log, evidence.Success)
	} else {
		c.Span.SetOutcome(c.Log, "")
	}
}

// callKey is the same in every copy of a call. A call's id alone can recur in another session.
func callKey(record, call jsonl.Node) string { return record.Str("id") + "/" + call.Str("id") }

// activate records a finished call of the skill tool.
func (c *chat) activate(record, call jsonl.Node, inResponse bool) {
	result := resultOf(call)
	if result.outcome == evidence.Unknown {
		return
	}
	use := result.use(call.Keep("args", "name"))
	use.ID, use.Time = callKey(record, call), call.Time("timestamp")
	if use.Time.IsZero() {
		use.Time = record.Time("timestamp")
	}
	if looksTyped(call) {
		use.By = evidence.ByUser
	}
	if c.useAt == nil {
		c.useAt = make(map[string]int, len(c.Log.Uses))
		for i := range c.Log.Uses {
			c.useAt[c.Log.Uses[i].ID] = i
		}
	}
	if i, known := c.useAt[use.ID]; known {
		if c.Log.Uses[i].Kind != use.Kind {
			c.Log.Uses[i] = use // the last write wins
		}
		return
	}
	c.useAt[use.ID] = len(c.Log.Uses)
	switch {
	case use.Kind != evidence.Fire:
		c.Log.Uses = append(c.Log.Uses, use)
	case use.By == evidence.ByUser:
		// The call is written on the last message of the turn before, and opens the next turn.
		if !c.Typed {
			c.Span.EndTurn(c.Log, evidence.Success)
		}
		c.Span.Load(c.Log, use, logfile.PromptLoader)
		c.Typed, c.MaybeModel = true, inResponse
	default:
		c.Span.Load(c.Log, use, logfile.MessageID(record.Str("id")))
	}
}
