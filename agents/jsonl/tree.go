package jsonl

import (
	"math"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/valyala/fastjson"
)

// Parser parses whole lines. Where a reader wants many fields of a line, one pass
// here is about three times as fast as gjson's several: it skips strings with the
// processor's vector search and unescapes only those that are asked for.
type Parser struct {
	parser fastjson.Parser
}

var parsers = sync.Pool{New: func() any { return new(Parser) }}

// NewParser returns a parser, to be released when its log is read.
func NewParser() *Parser {
	parser, _ := parsers.Get().(*Parser)
	return parser
}

// Release hands the parser's memory to the next log.
func (p *Parser) Release() { parsers.Put(p) }

// Parse reports false for a line that is not JSON. The node and its strings last until the next call.
func (p *Parser) Parse(line string) (Node, bool) {
	value, err := p.parser.Parse(line)
	return Node{value}, err == nil
}

// Node is a JSON value. A missing one, or one of another type, reads as empty.
type Node struct {
	value *fastjson.Value
}

// Get descends through objects.
func (n Node) Get(keys ...string) Node { return Node{n.value.Get(keys...)} }

// Exists reports whether the value is there.
func (n Node) Exists() bool { return n.value != nil }

// Str returns a string that shares the parser's memory.
func (n Node) Str(keys ...string) string { return view(n.value.GetStringBytes(keys...)) }

// Keep returns a string that outlives the line.
func (n Node) Keep(keys ...string) string { return strings.Clone(n.Str(keys...)) }

// Int returns a whole number.
func (n Node) Int(keys ...string) int64 { return n.value.GetInt64(keys...) }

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

// JSON returns the value's own text.
func (n Node) JSON() string {
	if n.value == nil {
		return ""
	}
	return n.value.String()
}

// Items iterates over an array.
func (n Node) Items(yield func(Node) bool) {
	for _, item := range n.value.GetArray() {
		if !yield(Node{item}) {
			return
		}
	}
}

// Fields visits an object's. The keys share the parser's memory.
func (n Node) Fields(visit func(key string, value Node)) {
	n.value.GetObject().Visit(func(key []byte, value *fastjson.Value) { visit(view(key), Node{value}) })
}

// IsText reports whether the value has a shape that Text reads: a string or a list.
func (n Node) IsText() bool {
	return n.value != nil && (n.value.Type() == fastjson.TypeString || n.value.Type() == fastjson.TypeArray)
}

// Text joins content that is a string, or a list of parts with a "text" field.
// The result may share the parser's memory.
func (n Node) Text() string {
	parts := make([]string, 0, 2)
	for part := range n.Items {
		if text := part.Str("text"); text != "" {
			parts = append(parts, text)
		}
	}
	return n.Str() + strings.Join(parts, "\n")
}

func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
