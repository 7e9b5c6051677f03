package jsonl

import (
	"math"
	"strings"
	"time"
	"unsafe"

	"github.com/valyala/fastjson"
)

// Parser parses whole lines. Where a reader wants many fields of a line, one pass here is about
// three times as fast as a gjson query for each. Its zero value is ready.
type Parser struct{ parser fastjson.Parser }

// Parse reports false for a text that is not JSON. The node and its strings last until the next call.
func (p *Parser) Parse(text string) (Node, bool) {
	value, err := p.parser.Parse(text)
	return Node{value}, err == nil
}

// Node is a value of the line that a Parser read last. A missing one, or one of another type, reads as empty.
type Node struct{ value *fastjson.Value }

// Exists reports whether the value is there.
func (n Node) Exists() bool { return n.value != nil }

// JSON returns the value as compact text that outlives the line.
func (n Node) JSON() string {
	if n.value == nil {
		return ""
	}
	return n.value.String()
}

// Fields iterates over an object. The keys share the parser's memory.
func (n Node) Fields(yield func(key string, value Node) bool) {
	more := true
	n.value.GetObject().Visit(func(key []byte, value *fastjson.Value) { more = more && yield(View(key), Node{value}) })
}

// Items iterates over an array.
func (n Node) Items(yield func(Node) bool) {
	for _, item := range n.value.GetArray() {
		if !yield(Node{item}) {
			return
		}
	}
}

// First returns the first item of an array.
func (n Node) First() Node {
	for item := range n.Items {
		return item
	}
	return Node{}
}

// Get descends through objects.
func (n Node) Get(keys ...string) Node { return Node{n.value.Get(keys...)} }

// Str returns a string that shares the parser's memory.
func (n Node) Str(keys ...string) string { return View(n.value.GetStringBytes(keys...)) }

// Keep returns a string that outlives the line.
func (n Node) Keep(keys ...string) string { return strings.Clone(n.Str(keys...)) }

// Int returns a whole number.
func (n Node) Int(keys ...string) int64 { return n.value.GetInt64(keys...) }

// OptionalInt returns a whole number, or nil where there is none.
func (n Node) OptionalInt(keys ...string) *int {
	if value := n.value.Get(keys...); value != nil {
		if number, err := value.Int(); err == nil {
			return new(number)
		}
	}
	return nil
}

// Float returns a number, unless it is so large that sums of it would be infinite.
func (n Node) Float(keys ...string) float64 {
	if number := n.value.GetFloat64(keys...); math.Abs(number) < 1e15 {
		return number
	}
	return 0
}

// Bool returns a boolean.
func (n Node) Bool(keys ...string) bool { return n.value.GetBool(keys...) }

// Time returns an RFC 3339 time.
func (n Node) Time(keys ...string) time.Time { return ParseTime(n.Str(keys...)) }

// IsText reports whether the value has a shape that Text reads: a string or a list.
func (n Node) IsText() bool {
	return n.value != nil && (n.value.Type() == fastjson.TypeString || n.value.Type() == fastjson.TypeArray)
}

// Text joins content that is a string, or a list of parts with a "text" field. It shares memory as Str does.
func (n Node) Text() string {
	parts := make([]string, 0, 2)
	for part := range n.Items {
		if text := part.Str("text"); text != "" {
			parts = append(parts, text)
		}
	}
	return n.Str() + strings.Join(parts, "\n")
}

// View returns a string that shares the bytes, and is valid only while they do not change.
func View(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
