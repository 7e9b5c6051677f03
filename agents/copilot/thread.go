package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/secret"
)

// thread reads the events of a session's main thread, or of one subagent.
type thread struct {
	*logfile.Reading
	state
	home string
	// running has the calls that await their results, each with the model's id for it, when steps are wanted.
	running logfile.Pending[string]
}

// state is what a later reading needs to go on.
type state struct {
	Span logfile.Span `cbor:"1,keyasint,omitzero"`
	// Dir is where the session works now.
	Dir string `cbor:"2,keyasint,omitempty"`
	// Last is the model's last message, and Usage that of the request whose message comes next.
	Last  evidence.MessageID `cbor:"3,keyasint,omitempty"`
	Usage evidence.Tokens    `cbor:"4,keyasint,omitzero"`
	// Calls has the skill that each running call of the skill tool asks for.
	Calls map[string]string `cbor:"5,keyasint,omitempty"`
	// Opened is set between the skills that come with a prompt and that prompt.
	Opened bool `cbor:"6,keyasint,omitempty"`
	// Asked are the skills that the user typed in a version that only asks the model to call them.
	Asked []string `cbor:"7,keyasint,omitempty"`
	// Loaded counts the successful calls whose skill events have not come yet.
	Loaded int `cbor:"8,keyasint,omitempty"`
}

const skillTool = "skill"

var skillToolNeedle = jsonl.NewNeedle(`"`+skillTool+`"`, 'k')

// bookkeeping starts the types of the events that hold no fact, apart from those that read names.
var bookkeeping = []string{
	"assistant.turn_", "assistant.reasoning", "assistant.fusion", "hook.", "session.", "model.", "permission.", "subagent.", "skill.context_delivered",
	"system.notification", "tool.user_requested", "tool_search.", "external_tool.", "human_response.", "mcp.",
}

// read takes one event. The envelope has no time if the line has to be parsed for it.
func (t *thread) read(e envelope, line string) {
	var handle func(event, data jsonl.Node)
	all := t.Visit != nil || e.time == ""
	switch e.kind {
	case "session.start":
		handle = t.start
	case "session.resume", "session.context_changed", "session.info", "session.error", "session.compaction_complete", "abort":
		handle = t.change
	case "subagent.started", "subagent.completed", "subagent.failed":
		handle = t.subagent
	case "hook.end":
		if strings.Contains(line, "additionalContext") {
			handle = t.hook
		}
	case "system.message":
		t.listing(e, line)
	case "user.message":
		handle = t.prompt
	case "skill.invoked", "skill.invoked_ref":
		handle = t.fire
	case "session.usage_record":
		if all || t.Span.Active() {
			handle = t.usage
		}
	case "assistant.message":
		if t.Last = 0; all || t.Span.Active() || t.Log.Model == "" || t.Loaded > 0 || skillToolNeedle.In(line) || !t.SkipReply(e.time) {
			handle = t.reply
		}
	case "tool.execution_start":
		if all || skillToolNeedle.In(line) || logfile.MayTouch(line) {
			handle = t.call
		}
	case "tool.execution_complete":
		if all || len(t.Calls) > 0 {
			handle = t.result
		}
	default:
		if !slices.ContainsFunc(bookkeeping, func(start string) bool { return strings.HasPrefix(e.kind, start) }) {
			t.Unrecognized(line)
		}
	}
	if handle != nil {
		if event, ok := t.Parse(line); ok {
			handle(event, event.Get("data"))
		}
	}
}

func (t *thread) start(event, data jsonl.Node) {
	log := t.Log
	if log.Session == "" && data.Str("sessionId") != "" {
		log.Session, log.Version, log.Dir = data.Keep("sessionId"), data.Keep("copilotVersion"), data.Keep("context", "cwd")
		log.Started, log.Understood, t.Dir = event.Time("timestamp"), true, log.Dir
	}
}

func (t *thread) change(event, data jsonl.Node) {
	switch kind := event.Str("type"); {
	case kind == "session.resume", kind == "session.context_changed":
		t.Dir = cmp.Or(data.Keep("context", "cwd"), data.Keep("cwd"), t.Dir)
		t.Log.Dir = cmp.Or(t.Log.Dir, t.Dir)
	case kind == "session.error":
		t.Span.SetOutcome(t.Log, evidence.Failed)
	case kind == "abort":
		t.Span.SetOutcome(t.Log, evidence.Aborted)
		t.visit(event, evidence.Step{Kind: evidence.StepInterrupt})
	case kind == "session.compaction_complete" && data.Bool("success"):
		t.Log.Compactions = append(t.Log.Compactions, event.Time("timestamp"))
		t.visit(event, evidence.Step{Kind: evidence.StepCompaction})
	case data.Str("infoType") == "rewind" && t.Opened:
		// The turn is gone, and only the skills that were typed for it are left.
		t.Span.EndTurn(t.Log, evidence.Aborted)
		t.Opened = false
	}
}

func (t *thread) subagent(event, data jsonl.Node) {
	log := t.Log
	switch kind := event.Str("type"); {
	case event.Str("agentId") == "":
	case kind == "subagent.started":
		log.Fork, log.Started, log.Understood = t.copied(event), event.Time("timestamp"), true
		log.Label, log.Parent = secret.Mask(data.Keep("agentName")), data.Keep("parentId")
	case kind == "subagent.failed":
		log.Outcome = evidence.Failed
	case data.Bool("cancelled"):
		log.Outcome = evidence.Aborted
	default:
		log.Outcome = evidence.Success
	}
}

// copied reports whether an event is a fork's copy, which is older than the fork's header.
func (t *thread) copied(event jsonl.Node) bool {
	return event.Time("timestamp").Add(time.Second).Before(t.Log.Started)
}

func (t *thread) hook(event, data jsonl.Node) {
	t.Hook(event.Keep("id"), data.Str("output", "additionalContext"), event.Time("timestamp"))
}

// listing records the skills in a system prompt. Most prompts repeat a known listing, and are not parsed.
func (t *thread) listing(e envelope, line string) {
	text, listed := listingNeedle.After(line)
	if text, _, _ = strings.Cut(text, listingEnd); !listed || !strings.Contains(text, "<location>") && !strings.Contains(text, bareNames) {
		return
	}
	if e.time == "" {
		event, _ := t.Parse(line)
		e.time = event.Keep("timestamp")
	}
	id := t.Listings.Intern(text, func() evidence.Listing {
		quoted, _ := t.Parse(`"` + text + `"`)
		return parseListing(quoted.Keep())
	})
	t.Log.AddListingSent(evidence.ListingSent{Listing: id, Time: jsonl.ParseTime(e.time)})
}

// prompt reads a message on the user's side. One with a source is the CLI's own, or another agent's.
func (t *thread) prompt(event, data jsonl.Node) {
	source := data.Str("source")
	if source != "" && source != "user" && !strings.HasPrefix(source, "agent-") || data.Bool("isAutopilotContinuation") {
		return
	}
	if !t.Opened {
		t.Span.EndTurn(t.Log, evidence.Success)
	}
	t.Log.Fork = t.Log.Fork || t.copied(event)
	t.Log.Understood, t.Opened, t.Asked, t.Calls = true, false, askedFor(data), nil
	step := evidence.Step{Kind: evidence.StepNotice}
	if t.Visit != nil && !strings.HasPrefix(source, "agent-") {
		step.Kind, step.Text = evidence.StepPrompt, data.Keep("content")
		for attachment := range data.Get("attachments").Items {
			if file := attachment.Keep("path"); filepath.IsAbs(file) {
				step.Reads = append(step.Reads, file)
			}
		}
	}
	t.visit(event, step)
}

// askedFor lists the skills that the CLI tells the model to call, because the user typed their names.
func askedFor(data jsonl.Node) []string {
	const ask = "Use the skill tool to invoke the "
	if _, asked, ok := strings.Cut(data.Str("transformedContent"), ask); ok && !strings.Contains(data.Str("content"), ask) {
		// One name stands in quotes, and several in a list.
		if list, several := strings.CutPrefix(asked, "following skills in order: "); several {
			list, _, _ = strings.Cut(list, ". ")
			return strings.Split(strings.Clone(strings.ToLower(list)), ", ")
		} else if parts := strings.SplitN(asked, `"`, 3); len(parts) == 3 {
			return []string{strings.Clone(strings.ToLower(parts[1]))}
		}
	}
	return nil
}

func (t *thread) fire(event, data jsonl.Node) {
	use := evidence.Use{ID: event.Keep("id"), Kind: evidence.Fire, Name: data.Keep("name"), By: evidence.ByModel, Time: event.Time("timestamp")}
	if use.ID == "" || use.Name == "" {
		t.MissCall()
		return
	}
	// A skill that ships inside the CLI lies in a folder of each version.
	if path := data.Keep("path"); filepath.IsAbs(path) && data.Str("source") != builtIn {
		use.Path = path
	}
	use.BodyTokens = cmp.Or(tokens(data.Str("content")), int(data.Int("contentLength")+3)/4)
	t.Log.Understood = true
	switch trigger := data.Str("trigger"); trigger {
	case "user-invoked", "context-load":
		if use.By = evidence.ByUser; trigger == "context-load" {
			use.Kind, use.By = evidence.Preload, ""
		}
		if !t.Opened {
			t.Span.EndTurn(t.Log, evidence.Success)
		}
		t.Span.Load(t.Log, use, logfile.PromptLoader)
		t.Opened = true
	default:
		if i := slices.Index(t.Asked, strings.ToLower(use.Name)); i >= 0 {
			use.By, t.Asked = evidence.ByUser, slices.Delete(t.Asked, i, i+1)
		}
		t.Span.Load(t.Log, use, t.Last)
		t.Loaded = 0
	}
}

func (t *thread) usage(_, data jsonl.Node) {
	usage := data.Get("usage")
	read, written := max(0, usage.Int("cacheReadTokens")), max(0, usage.Int("cacheWriteTokens"))
	t.Usage = evidence.Tokens{Input: max(0, usage.Int("inputTokens")-read-written), Output: max(0, usage.Int("outputTokens")), CacheRead: read, CacheWrite: written}
}

func (t *thread) reply(event, data jsonl.Node) {
	if data.Str("messageId") == "" {
		t.Unrecognized(event.JSON())
		return
	}
	if t.Loaded > 0 && len(t.Log.Uses) == 0 {
		t.MissCall() // a skill has loaded, and no event that st knows says so
	}
	at := event.Time("timestamp")
	t.Reply(at)
	message := evidence.Message{ID: logfile.MessageID(data.Str("messageId")), Tokens: t.Usage}
	message.Tokens.Output = cmp.Or(message.Tokens.Output, max(0, data.Int("outputTokens")))
	t.Log.Understood, t.Last, t.Usage, t.Loaded = true, message.ID, evidence.Tokens{}, 0
	if t.Log.Model == "" {
		t.Log.Model = data.Keep("model")
	}
	t.Span.Message(t.Log, message, at)
	outcome := evidence.Success
	for call := range data.Get("toolRequests").Items {
		outcome = ""
		t.Span.Tool(t.Log, message.ID, call.Keep("name"))
	}
	t.Span.SetOutcome(t.Log, outcome)
	if t.Visit != nil {
		t.Visit(evidence.Step{
			Kind: evidence.StepMessage, ID: data.Keep("messageId"), Time: evidence.UnixMillisOf(at), Tokens: message.Tokens, Private: evidence.Private{Model: data.Keep("model")},
		})
	}
}

func (t *thread) visit(event jsonl.Node, step evidence.Step) {
	if t.Visit != nil {
		step.ID, step.Time = event.Keep("id"), evidence.UnixMillisOf(event.Time("timestamp"))
		t.Visit(step)
	}
}
