package jsonl

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"
)

// Node is a value of the line that a Parser read last. A missing one, or one of another type, reads as empty.
type Node struct {
	parser *Parser
	index  int32
}

// Exists reports whether the value is there.
func (n Node) Exists() bool { return n.parser != nil }

// Raw returns the value as the line has it.
func (n Node) Raw() string {
	if n.parser == nil {
		return ""
	}
	v := &n.parser.values[n.index]
	return n.parser.text[v.start:v.end]
}

// JSON returns the value as compact text that outlives the line.
func (n Node) JSON() string { return strings.Clone(gjson.Get(n.Raw(), "@ugly").Raw) }

func (n Node) startsWith(c byte) bool {
	return n.parser != nil && n.parser.text[n.parser.values[n.index].start] == c
}

// Fields iterates over an object. Escapes in its keys are left as they are.
func (n Node) Fields(yield func(key string, value Node) bool) {
	if n.startsWith('{') {
		text, values := n.parser.text, n.parser.values
		for i := n.index + 1; i < values[n.index].next; i = values[i].next {
			if !yield(text[values[i].keyStart:values[i].keyEnd], Node{n.parser, i}) {
				return
			}
		}
	}
}

// Items iterates over an array.
func (n Node) Items(yield func(Node) bool) {
	if n.startsWith('[') {
		values := n.parser.values
		for i := n.index + 1; i < values[n.index].next; i = values[i].next {
			if !yield(Node{n.parser, i}) {
				return
			}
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
func (n Node) Get(keys ...string) Node {
	for _, key := range keys {
		n = n.field(key)
	}
	return n
}

func (n Node) field(name string) Node {
	if n.startsWith('{') {
		text, values := n.parser.text, n.parser.values
		for i, end := n.index+1, values[n.index].next; i < end; i = values[i].next {
			if v := &values[i]; int(v.keyEnd-v.keyStart) == len(name) && text[v.keyStart:v.keyEnd] == name {
				return Node{n.parser, i}
			}
		}
	}
	return Node{}
}

// Str returns a string that shares the memory of the line or the parser.
func (n Node) Str(keys ...string) string {
	quoted := n.Get(keys...).Raw()
	if !strings.HasPrefix(quoted, `"`) {
		return ""
	}
	text := quoted[1 : len(quoted)-1]
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	start := len(n.parser.unescaped)
	n.parser.unescaped = appendUnescaped(n.parser.unescaped, text)
	return View(n.parser.unescaped[start:])
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// appendUnescaped copies the stretches between escapes whole, and leaves only \u escapes to gjson, which goes byte by byte.
func appendUnescaped(to []byte, text string) []byte {
	for {
		i := strings.IndexByte(text, '\\')
		if i < 0 {
			return append(to, text...)
		}
		to, text = append(to, text[:i]...), text[i:]
		end := 0
		for len(text)-end >= len(`\u0000`) && text[end:end+2] == `\u` {
			end += len(`\u0000`)
		}
		if end > 0 {
			to, text = append(to, gjson.Parse(`"`+text[:end]+`"`).Str...), text[end:]
		} else if c := escapes[byteAt(text, 1)]; c != 0 {
			to, text = append(to, c), text[2:]
		} else {
			to, text = append(to, '\\'), text[1:]
		}
	}
}

// Keep returns a string that outlives the line.
func (n Node) Keep(keys ...string) string { return strings.Clone(n.Str(keys...)) }

// Int returns a whole number.
func (n Node) Int(keys ...string) int64 {
	number, _ := n.Get(keys...).whole()
	return int64(number)
}

// OptionalInt returns a whole number, or nil where there is none.
func (n Node) OptionalInt(keys ...string) *int {
	if number, ok := n.Get(keys...).whole(); ok {
		return new(number)
	}
	return nil
}

func (n Node) whole() (int, bool) {
	if n.Exists() { // an error of Atoi is slow to make
		if number, err := strconv.Atoi(n.Raw()); err == nil {
			return number, true
		}
	}
	return 0, false
}

// Float returns a number, unless it is so large that sums of it would be infinite.
func (n Node) Float(keys ...string) float64 {
	if number := gjson.Parse(n.Get(keys...).Raw()).Num; math.Abs(number) < 1e15 {
		return number
	}
	return 0
}

// Bool returns a boolean.
func (n Node) Bool(keys ...string) bool { return n.Get(keys...).startsWith('t') }

// Time returns an RFC 3339 time.
func (n Node) Time(keys ...string) time.Time { return ParseTime(n.Str(keys...)) }

// IsText reports whether the value has a shape that Text reads: a string or a list.
func (n Node) IsText() bool { return n.startsWith('"') || n.startsWith('[') }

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
