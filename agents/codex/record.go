package codex

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents/jsonl"
)

// record is a rollout's line, parsed no further than what kind it is. Codex writes what
// identifies a payload before its bulk, so most questions are answered from its first bytes.
// Its strings last until the next line.
type record struct {
	text, timestamp string
	// ordinal is -1 in releases that write none.
	ordinal int
	// kind is the record's type, and subkind its payload's.
	kind, subkind string
	// payload is JSON that may be followed by the rest of the line.
	payload string
	// bare is set for the format of 2025, whose lines are payloads alone.
	bare bool
	// root is the payload, once the line has been parsed whole.
	root        jsonl.Node
	parsedWhole bool
	at          time.Time
}

// written returns the line's own time, or the zero time.
func (c *record) written() time.Time {
	if c.at.IsZero() {
		c.at = jsonl.ParseTime(c.timestamp)
	}
	return c.at
}

func (c *record) get(path string) gjson.Result { return gjson.Get(c.payload, path) }

// str returns a string of the payload that shares the line's memory, and keep one that does not.
func (c *record) str(path string) string  { return c.get(path).Str }
func (c *record) keep(path string) string { return jsonl.Keep(c.get(path)) }

func (c *record) read(line string) {
	if !c.readAsWritten(line) {
		c.readAnyOrder(line)
	}
}

// readAsWritten takes apart a line whose keys are in Codex's own order and spacing.
func (c *record) readAsWritten(line string) bool {
	*c = record{text: line, ordinal: -1}
	rest, ok := cutString(line, `{"timestamp":"`, &c.timestamp)
	if !ok {
		return false
	}
	if digits, ok := strings.CutPrefix(rest, `,"ordinal":`); ok {
		end := max(0, strings.IndexByte(digits, ','))
		c.ordinal, _ = strconv.Atoi(digits[:end])
		rest = digits[end:]
	}
	if rest, ok = cutString(rest, `,"type":"`, &c.kind); !ok {
		return false
	}
	if c.payload, ok = strings.CutPrefix(rest, `,"payload":`); ok && c.hasSubkind() {
		_, ok = cutString(c.payload, `{"type":"`, &c.subkind)
	}
	return ok
}

func (c *record) hasSubkind() bool { return c.kind == "response_item" || c.kind == "event_msg" }

// known reports whether the record is of a kind that Codex is known to write. Its events are too many to list.
func (c *record) known() bool {
	switch c.kind {
	case "session_meta", "response_item", "turn_context", "world_state", "token_usage_record", "compacted", "inter_agent_communication_metadata":
		return true
	case "event_msg":
		return c.subkind != ""
	}
	return c.bare && c.str("record_type") == "state"
}

// cutString takes a prefix and the text after it up to a quote.
func cutString(text, prefix string, value *string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(text, prefix); !ok {
		return "", false
	}
	end := strings.IndexByte(rest, '"')
	if end < 0 {
		return "", false
	}
	*value = rest[:end]
	return rest[end+1:], true
}

func (c *record) readAnyOrder(line string) {
	*c = record{text: line, ordinal: -1}
	for key, value := range gjson.Parse(line).ForEach {
		switch key.Str {
		case "timestamp":
			c.timestamp = value.Str
		case "ordinal":
			c.ordinal = int(value.Int())
		case "type":
			c.kind = value.Str
		case "payload":
			c.payload = value.Raw
		}
	}
	if c.payload == "" {
		c.payload, c.bare = line, true
		if c.kind != "" {
			c.kind = "response_item"
		} else if c.timestamp != "" && c.str("id") != "" && c.get("instructions").Exists() {
			c.kind = "session_meta"
		}
	}
	if c.hasSubkind() {
		c.subkind = c.str("type")
	}
}
