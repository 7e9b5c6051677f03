package jsonl

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// Parser notes where each value of a line lies, in one pass and without copying the line. Where a
// reader wants many fields, that is several times as fast as a gjson query for each. It checks
// the line's structure, but not the spelling of numbers and escapes. Its zero value is ready.
type Parser struct {
	text string
	// values are in the order of the text, so each object or array is followed by what it holds.
	values []value
	// unescaped holds the strings of this line that had escapes and were asked for.
	unescaped []byte
}

// value locates a value and its key in the text. The value with the index next is the first outside it.
type value struct{ keyStart, keyEnd, start, end, next int32 }

const (
	maxDepth = 1000
	// invalid is returned in place of a position by the functions that read a piece of the text.
	invalid = 1 << 30
)

// Parse reports false for a text that is not JSON. The node and its strings last
// until the next call, and no longer than the text's memory.
func (p *Parser) Parse(text string) (Node, bool) {
	p.text, p.values, p.unescaped = text, p.values[:0], p.unescaped[:0]
	if len(text) > MaxLine || skipSpace(text, p.read(skipSpace(text, 0), 0, 0, 0)) != len(text) {
		return Node{}, false
	}
	return Node{p, 0}, true
}

// read notes the value that starts at a position, and returns its end.
func (p *Parser) read(start, keyStart, keyEnd, depth int) (end int) {
	text, index := p.text, len(p.values)
	p.values = append(p.values, value{})
	switch byteAt(text, start) {
	case '"':
		end = stringEnd(text, start+1)
	case '{':
		end = p.readMembers(start+1, '}', depth+1)
	case '[':
		end = p.readMembers(start+1, ']', depth+1)
	default:
		end = scalarEnd(text, start)
	}
	v := &p.values[index]
	v.keyStart, v.keyEnd, v.start, v.end, v.next = int32(keyStart), int32(keyEnd), int32(start), int32(end), int32(len(p.values))
	return end
}

// readMembers reads what an object or an array holds, and its closing bracket.
func (p *Parser) readMembers(at int, closing byte, depth int) int {
	text := p.text
	if at = skipSpace(text, at); byteAt(text, at) == closing {
		return at + 1
	}
	for depth <= maxDepth {
		var keyStart, keyEnd int
		if closing == '}' {
			if byteAt(text, at) != '"' {
				break
			}
			keyStart, keyEnd = at+1, stringEnd(text, at+1)-1
			if at = skipSpace(text, keyEnd+1); byteAt(text, at) != ':' {
				break
			}
			at = skipSpace(text, at+1)
		}
		if at = skipSpace(text, p.read(at, keyStart, keyEnd, depth)); byteAt(text, at) == closing {
			return at + 1
		} else if byteAt(text, at) != ',' {
			break
		}
		at = skipSpace(text, at+1)
	}
	return invalid
}

// byteAt is 0 beyond the end of the text.
func byteAt(text string, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

func skipSpace(text string, at int) int {
	for uint(at) < uint(len(text)) && text[at] <= ' ' && (text[at] == ' ' || text[at] == '\n' || text[at] == '\t' || text[at] == '\r') {
		at++
	}
	return at
}

// stringEnd returns the position after the quote that closes a string.
func stringEnd(text string, at int) int {
	for {
		// Most strings are short, and a look at 16 bytes takes less time than a call of IndexByte.
		i := 16
		if len(text)-at >= 16 {
			head := unsafe.Slice(unsafe.StringData(text[at:]), 16)
			if i = firstQuote(head); i == 8 {
				i += firstQuote(head[8:])
			}
		}
		if i == 16 {
			if i = strings.IndexByte(text[at:], '"'); i < 0 {
				return invalid
			}
		}
		at += i + 1
		backslashes := 0
		for text[at-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}

// firstQuote returns the index of the first quote among eight bytes, or 8. A quote becomes a zero
// byte, and subtracting one from every byte sets the top bit of the first that is zero.
func firstQuote(text []byte) int {
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64(text) ^ ones*'"'
	return bits.TrailingZeros64((word-ones)&^word&(ones<<7)) / 8
}

// scalarEnd returns the end of a number, true, false or null.
func scalarEnd(text string, start int) int {
	switch first := byteAt(text, start); {
	case first == '-' || '0' <= first && first <= '9':
		for end := start + 1; ; end++ {
			if c := byteAt(text, end); (c < '0' || c > '9') && c != '.' && c != 'e' && c != 'E' && c != '+' && c != '-' {
				return end
			}
		}
	case strings.HasPrefix(text[start:], "true"), strings.HasPrefix(text[start:], "null"):
		return start + len("true")
	case strings.HasPrefix(text[start:], "false"):
		return start + len("false")
	}
	return invalid
}
