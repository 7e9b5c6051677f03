package claude

import (
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// record is the fields of a transcript line that matter. Its strings share the line's memory.
type record struct {
	kind, subtype, uuid, session, cwd, version string
	attribution, sourceCall, denial            string
	meta, summary, apiError                    bool
	timestamp, origin                          gjson.Result
	result, attachment                         gjson.Result
	// content is the message's, or a system record's own.
	content gjson.Result

	messageID, model, stop string
	usage                  gjson.Result
}

func parseRecord(line string) *record {
	r := &record{}
	for key, value := range gjson.Parse(line).ForEach {
		switch key.Str {
		case "type":
			r.kind = value.Str
		case "subtype":
			r.subtype = value.Str
		case "uuid":
			r.uuid = value.Str
		case "sessionId":
			r.session = value.Str
		case "cwd":
			r.cwd = value.Str
		case "version":
			r.version = value.Str
		case "attributionSkill":
			r.attribution = value.Str
		case "sourceToolUseID":
			r.sourceCall = value.Str
		case "toolDenialKind":
			r.denial = value.Str
		case "isMeta":
			r.meta = value.Bool()
		case "isCompactSummary":
			r.summary = value.Bool()
		case "isApiErrorMessage":
			r.apiError = value.Bool()
		case "timestamp":
			r.timestamp = value
		case "origin":
			r.origin = value
		case "toolUseResult":
			r.result = value
		case "attachment":
			r.attachment = value
		case "content":
			r.content = value
		case "message":
			r.parseMessage(value)
		}
	}
	return r
}

func (r *record) parseMessage(message gjson.Result) {
	for key, value := range message.ForEach {
		switch key.Str {
		case "id":
			r.messageID = value.Str
		case "model":
			r.model = value.Str
		case "stop_reason":
			r.stop = value.Str
		case "content":
			r.content = value
		case "usage":
			r.usage = value
		}
	}
}

func (r *record) time() time.Time { return jsonl.Time(r.timestamp) }

func (r *record) isConversation() bool { return isConversation(r.kind) }

func isConversation(kind string) bool {
	return kind == "user" || kind == "assistant" || kind == "attachment" || kind == "system"
}

// blocks visits the content's blocks of one type.
func (r *record) blocks(kind string, visit func(block gjson.Result)) (found bool) {
	if r.content.IsArray() {
		for _, block := range r.content.ForEach {
			if block.Get("type").Str == kind {
				visit(block)
				found = true
			}
		}
	}
	return found
}

func (r *record) tokens() evidence.Tokens {
	var t evidence.Tokens
	for key, value := range r.usage.ForEach {
		switch key.Str {
		case "input_tokens":
			t.Input = int64(value.Num)
		case "output_tokens":
			t.Output = int64(value.Num)
		case "cache_read_input_tokens":
			t.CacheRead = int64(value.Num)
		case "cache_creation_input_tokens":
			t.CacheWrite = int64(value.Num)
		}
	}
	return t
}
