package claude

import (
	"strings"
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// record is the fields of a transcript line that matter. Its strings last until the next line.
type record struct {
	// text is the whole line.
	text                                                  string
	kind, subtype, uuid, timestamp, session, cwd, version string
	attribution, sourceCall, denial, origin               string
	meta, summary, apiError, copied                       bool
	message, result, attachment                           jsonl.Node
	// content is the message's, or a system record's own.
	content jsonl.Node

	messageID, model string
	at               time.Time
}

func (r *record) read(text string, line jsonl.Node) {
	*r = record{text: text}
	for key, value := range line.Fields {
		switch key {
		case "type":
			r.kind = value.Str()
		case "subtype":
			r.subtype = value.Str()
		case "uuid":
			r.uuid = value.Str()
		case "timestamp":
			r.timestamp = value.Str()
		case "sessionId":
			r.session = value.Str()
		case "cwd":
			r.cwd = value.Str()
		case "version":
			r.version = value.Str()
		case "attributionSkill":
			r.attribution = value.Str()
		case "sourceToolUseID":
			r.sourceCall = value.Str()
		case "toolDenialKind":
			r.denial = value.Str()
		case "origin":
			r.origin = value.Str("kind")
		case "forkedFrom", "requestSessionId":
			r.copied = true
		case "isMeta":
			r.meta = value.Bool()
		case "isCompactSummary":
			r.summary = value.Bool()
		case "isApiErrorMessage":
			r.apiError = value.Bool()
		case "toolUseResult":
			r.result = value
		case "attachment":
			r.attachment = value
		case "content":
			r.content = value
		case "message":
			r.message, r.content = value, value.Get("content")
			r.messageID, r.model = value.Str("id"), value.Str("model")
		}
	}
	r.at = jsonl.ParseTime(r.timestamp)
}

func (r *record) time() time.Time { return r.at }

func isConversation(kind string) bool {
	return kind == "user" || kind == "assistant" || kind == "attachment" || kind == "system"
}

// isBookkeeping reports whether a kind of record is known to hold no conversation.
func isBookkeeping(kind string) bool {
	switch kind {
	case "api-request", "api-request-blob", "api-request-shape", "api-request-route", "call-started", "declined-call", "tools-used",
		"queue-operation", "last-prompt", costState, "ai-title", "custom-title", "mode", "permission-mode", "file-history-snapshot",
		"fork-context-ref", "frame-link", "pr-link", "agent-name", "summary", "progress":
		return true
	}
	return false
}

// hasKnownContent reports whether a message's content is text, or blocks that are all of known types.
func (r *record) hasKnownContent() bool {
	for block := range r.content.Items {
		switch kind := block.Str("type"); kind {
		case "text", "thinking", "redacted_thinking", "image", "document", "tool_use", "tool_result":
		default:
			// The API runs some tools itself.
			if !strings.HasSuffix(kind, "_tool_use") && !strings.HasSuffix(kind, "_tool_result") {
				return false
			}
		}
	}
	return r.content.IsText()
}

// blocks visits the content's blocks of one type.
func (r *record) blocks(kind string, visit func(block jsonl.Node)) (found bool) {
	for block := range r.content.Items {
		if block.Str("type") == kind {
			visit(block)
			found = true
		}
	}
	return found
}

func (r *record) tokens() evidence.Tokens {
	usage := r.message.Get("usage")
	return evidence.Tokens{
		Input: usage.Int("input_tokens"), Output: usage.Int("output_tokens"),
		CacheRead: usage.Int("cache_read_input_tokens"), CacheWrite: usage.Int("cache_creation_input_tokens"),
	}
}
