package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

// response is the model's latest. Older releases give it no id and may give it no
// usage, so it is told by shape: what the model says between two inputs.
type response struct {
	// Number counts the responses of the turn.
	Number int                `cbor:"1,keyasint,omitempty"`
	ID     evidence.MessageID `cbor:"2,keyasint,omitempty"`
	Began  time.Time          `cbor:"3,keyasint,omitzero"`
	// Open is set while more of it may come, and AwaitsUsage until its usage has come.
	Open        bool `cbor:"4,keyasint,omitempty"`
	AwaitsUsage bool `cbor:"5,keyasint,omitempty"`
}

func (r *rollout) responseItem() {
	switch r.subkind {
	case "reasoning":
		r.noteResponseLine()
	case "function_call", "custom_tool_call", "local_shell_call", "tool_search_call", "web_search_call", "image_generation_call":
		mayRead := mayReadSkill(r.payload, r.Dir)
		if mayRead {
			r.followTurn()
		}
		r.noteResponseLine()
		r.reply()
		if mayRead {
			r.checkCall()
		}
		r.call(mayRead)
		r.touch()
	case "function_call_output", "custom_tool_call_output", "tool_search_output":
		r.Current.Response.Open = false
		r.checkOutput()
		r.output()
	case "agent_message":
		r.Current.Response.Open = false
		if r.Visit != nil && r.Current.Response.Number == 0 {
			r.visit(evidence.Step{Kind: evidence.StepNotice, ID: r.keep("id")})
		}
	case "additional_tools", "ghost_snapshot", "compaction", "compaction_summary":
	default:
		r.Unrecognized(r.text)
	}
}

// reply notes that the current line is the model's, and was understood. The format of 2025 dates only its first line.
func (r *rollout) reply() {
	if r.bare {
		r.Reply(r.Log.Started)
	} else {
		r.Reply(r.written())
	}
}

// noteResponseLine notes that the current line is part of a response.
func (r *rollout) noteResponseLine() {
	if r.Current.Response.Open {
		return
	}
	if r.Current.Key == "" {
		r.startTurn("", 0)
		r.Current.StartLost = true
	}
	r.closeResponse()
	r.Current.Response = response{Number: r.Current.Response.Number + 1, Began: r.time(), Open: true, AwaitsUsage: true}
	r.Current.Response.ID = logfile.MessageID(r.responseKey())
	r.CatchUp(r.Current.Response.Began)
	r.Current.Span.Message(r.Log, evidence.Message{ID: r.Current.Response.ID}, r.Current.Response.Began)
}

func (r *rollout) responseKey() string {
	return r.Current.Key + ":" + strconv.Itoa(r.Current.Response.Number)
}

// closeResponse gives up waiting for the usage of the latest response.
func (r *rollout) closeResponse() {
	if r.Current.Response.AwaitsUsage {
		r.visitResponse(evidence.Tokens{})
	}
	r.Current.Response.Open, r.Current.Response.AwaitsUsage = false, false
}

func (r *rollout) usageRecord() {
	r.HasUsageRecords = true
	if !r.Current.Response.AwaitsUsage {
		r.noteResponseLine() // a response that left nothing else in the log
	}
	r.setUsage("usage")
}

// tokenCount takes a response's usage from a running total that has moved: Codex
// repeats the last count before a request, and around a compaction.
func (r *rollout) tokenCount() {
	if r.HasUsageRecords {
		return
	}
	total := r.get("info.total_token_usage.total_tokens")
	if total.Exists() && total.Int() == r.Total || !total.Exists() && !r.get("info.last_token_usage").Exists() {
		return
	}
	r.Total = total.Int()
	if r.Current.Response.AwaitsUsage {
		r.setUsage("info", "last_token_usage")
	}
}

// setUsage completes the latest response with the usage at a path in the payload.
func (r *rollout) setUsage(path ...string) {
	response, span := &r.Current.Response, &r.Current.Span
	response.Open, response.AwaitsUsage = false, false
	if r.Visit == nil && len(span.Under(response.ID)) == 0 {
		return
	}
	used := tokensUsed(r.tree().Get(path...))
	span.Message(r.Log, evidence.Message{ID: response.ID, Tokens: used}, r.time())
	r.visitResponse(used)
}

func tokensUsed(usage jsonl.Node) evidence.Tokens {
	t := evidence.Tokens{
		Input: usage.Int("input_tokens"), Output: usage.Int("output_tokens"),
		CacheRead: usage.Int("cached_input_tokens"), CacheWrite: usage.Int("cache_write_input_tokens"),
	}
	// Codex's input includes what was cached.
	t.Input = max(0, t.Input-t.CacheRead-t.CacheWrite)
	return t
}

func (r *rollout) message() {
	role := r.str("role")
	if role == "assistant" {
		if !r.inherited() {
			r.noteResponseLine()
			r.reply()
			// Releases without turn ids mark no end of a turn either.
			if r.Current.ID == "" {
				r.Current.Span.SetOutcome(r.Log, evidence.Success)
			}
		}
		return
	}
	if role != "user" && role != "developer" {
		if role != "system" {
			r.Unrecognized(r.text)
		}
		return
	}
	r.recognize()
	r.Current.Response.Open = false
	if role == "developer" && !r.inherited() && strings.Contains(r.payload, `"hooks.additional_context"`) {
		r.Hook(r.Current.Key, r.tree().Get("content").Text(), r.time())
	}
	// A prompt matters by itself only where it has to mark the start of a turn.
	marksTurn := role == "user" && (r.Current.ID == "" || r.Current.Ended || r.Log.Dir == "")
	if !marksTurn && !lowerNeedle.In(r.payload) && !upperNeedle.In(r.payload) {
		return
	}
	content := r.tree().Get("content")
	if !content.First().Get("text").Exists() && !content.First().Get("image_url").Exists() {
		r.Unrecognized(r.text)
	}
	for part := range content.Items {
		switch text := part.Str("text"); {
		case strings.HasPrefix(text, listingTag):
			r.addListing(strings.TrimSuffix(text[len(listingTag):], listingEndTag))
		case role != "user":
		case strings.HasPrefix(text, "# AGENTS.md "):
			// Before the listing had a message of its own, it followed the user's instructions.
			if at := strings.LastIndex(text, "\n## Skills\n"); at >= 0 && (r.Current.ID == "" || r.Listing == 0) && strings.Contains(text[at:], " (file: ") {
				r.addListing(strings.TrimSuffix(text[at:], "</INSTRUCTIONS>"))
			}
		case r.inherited():
		case strings.HasPrefix(text, "<skill>"):
			r.mention(text)
		case strings.HasPrefix(text, "<environment_context>") && r.Log.Dir == "":
			r.Dir = strings.Clone(logfile.Tagged(text, "cwd"))
			r.Log.Dir = r.Dir
		case text != "" && text[0] != '<':
			r.promptBegins()
			if r.bare {
				r.visitPrompt("content")
			}
		}
	}
}

// promptBegins starts a turn in a release that has no record for that. It logs a prompt twice.
func (r *rollout) promptBegins() {
	if t := &r.Current; t.Key == "" || t.ID == "" && t.Response.Number > 0 || t.Ended {
		r.startTurn(r.ownTurnID(), 0)
	}
}

// passthrough is the field in which a message or a call names its turn.
const passthrough = "internal_chat_message_metadata_passthrough"

// ownTurnID is the turn that a message says it belongs to.
func (r *rollout) ownTurnID() string {
	return r.keep(passthrough + ".turn_id")
}

// mention counts a skill that Codex put before the model because a prompt named it.
func (r *rollout) mention(text string) {
	name, file := logfile.Tagged(text, "name"), logfile.Tagged(text, "path")
	if name == "" {
		r.MissCall()
		return
	}
	r.followTurn()
	if r.Current.Key == "" || r.Current.Ended {
		r.startTurn(r.ownTurnID(), 0)
	}
	use := evidence.Use{
		ID: fireID(r.Current.Key, cmp.Or(file, name)), Name: strings.Clone(name), Path: strings.Clone(file),
		By: evidence.ByUser, BodyTokens: tokens(text),
	}
	// A subagent's prompt is written by the model that started it.
	if !r.Log.Main() {
		use.By = evidence.ByModel
	}
	if entry := r.skills().linkTo(use.Path, name); entry != nil {
		use.Path = entry.Path
	}
	// Skills that one prompt names share a span, and a later prompt in the turn starts another.
	r.fire(use, logfile.PromptLoader+evidence.MessageID(r.Current.Response.Number))
}
