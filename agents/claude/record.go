package claude

import (
	"strings"
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// record is a transcript's line, with the fields that most of its readers want. Its strings last until the next line.
type record struct {
	jsonl.Node
	// text is the whole line.
	text, kind, messageID, model string
	at                           time.Time
	// content is the message's, or a system record's own.
	message, content jsonl.Node
}

func (r *record) read(text string, line jsonl.Node) {
	r.text = text
	r.Node, r.kind, r.at, r.message = line, line.Str("type"), line.Time("timestamp"), line.Get("message")
	r.messageID, r.model = r.message.Str("id"), r.message.Str("model")
	if r.content = r.message.Get("content"); !r.message.Exists() {
		r.content = line.Get("content")
	}
}

// id is the message's, or else the line's.
func (r *record) id() string {
	if r.messageID != "" {
		return r.messageID
	}
	return r.Str("uuid")
}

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
