package claude

import (
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// record is the fields of a transcript line that matter. Its strings last until the next line.
type record struct {
	kind, subtype, uuid, timestamp, session, cwd, version string
	attribution, sourceCall, denial, origin               string
	meta, summary, apiError, copied                       bool
	message, result, attachment                           jsonl.Node
	// content is the message's, or a system record's own.
	content jsonl.Node

	messageID, model string
}

func (r *record) read(line jsonl.Node) {
	*r = record{}
	line.Fields(func(key string, value jsonl.Node) {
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
	})
}

func (r *record) time() time.Time { return jsonl.ParseTime(r.timestamp) }

func isConversation(kind string) bool {
	return kind == "user" || kind == "assistant" || kind == "attachment" || kind == "system"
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
