package jsonl

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Plausible reports whether a line starts and ends as an object does.
func Plausible(line string) bool {
	return len(line) >= 2 && line[0] == '{' && line[len(line)-1] == '}'
}

// Valid reports whether a text is JSON, and not nested so deeply that reading it would overflow the stack.
func Valid(text string) bool {
	if Shallow(text) {
		return gjson.Valid(text)
	}
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) // slower, but it gives up at a depth of 10,000
}

// Shallow reports whether a text has too few brackets to endanger a parser that recurses.
func Shallow(text string) bool {
	const most = 50_000
	return len(text) <= most || strings.Count(text, "[")+strings.Count(text, "{") <= most
}

// Head returns the start of a line, where writers put the fields that say what it is.
func Head(line string, n int) string { return line[:min(n, len(line))] }

// Needle is text to search for by its rarest byte, which is several times faster
// than strings.Contains when the first byte is common. A search may skip a line,
// but never decides a fact.
type Needle struct {
	text string
	rare int
}

// NewNeedle searches for text by way of the byte rare, which must occur in it.
func NewNeedle(text string, rare byte) Needle {
	return Needle{text, strings.IndexByte(text, rare)}
}

// In reports whether the needle occurs in line.
func (n Needle) In(line string) bool {
	_, found := n.After(line)
	return found
}

// After returns what follows the needle's first occurrence in line.
func (n Needle) After(line string) (string, bool) {
	rare, last := n.text[n.rare], n.text[len(n.text)-1]
	for at := n.rare; at < len(line); at++ {
		i := strings.IndexByte(line[at:], rare)
		if i < 0 {
			return "", false
		}
		if at += i; line[min(at-n.rare+len(n.text), len(line))-1] == last && strings.HasPrefix(line[at-n.rare:], n.text) {
			return line[at-n.rare+len(n.text):], true
		}
	}
	return "", false
}

// Keep returns a string value as text that outlives the line; other values are empty.
func Keep(value gjson.Result) string { return strings.Clone(value.Str) }

// Time reads an RFC 3339 string or Unix milliseconds. Anything else is the zero time.
func Time(value gjson.Result) time.Time {
	if value.Type == gjson.Number {
		return plausibleTime(time.UnixMilli(value.Int()))
	}
	return ParseTime(value.Str)
}

// ParseTime reads an RFC 3339 time. Anything else is the zero time.
func ParseTime(text string) time.Time {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}
	}
	return plausibleTime(at)
}

// plausibleTime drops a time before 1970 or after 9000, near which it could no longer be stored.
func plausibleTime(at time.Time) time.Time {
	const year9000 = 221_845_392_000
	if seconds := at.Unix(); seconds < 0 || seconds > year9000 {
		return time.Time{}
	}
	return at.UTC()
}

// Text joins content that is a string, or a list of parts with a "text" field.
// The result may share the line's memory.
func Text(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var parts []string
	for _, part := range content.ForEach {
		if text := part.Get("text"); text.Type == gjson.String {
			parts = append(parts, text.Str)
		}
	}
	return strings.Join(parts, "\n")
}
