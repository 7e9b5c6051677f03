package edit

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// add writes a value after the last member of the deepest object or array that exists
// on the way to key, laid out like its neighbours. Remove takes exactly that away again.
func (f flow) add(key []string, value string) string {
	parent, rest := f.find(key)
	members := f.members(parent)
	at := len(strings.TrimRight(f.text[:parent.end-1], blanks))
	head, tail, comma := f.text[:at], f.text[at:], ""
	lead, commented := "\n"+f.indent(parent.start)+f.unit(), at > parent.value+1
	switch {
	case len(members) > 0:
		last := members[len(members)-1]
		commented = f.endsInComment(f.text[max(last.end, last.comma+1):at])
		if gap := f.gap(last.start); strings.Contains(gap, "\n") {
			lead = "\n" + f.indent(last.start)
		} else if !commented {
			lead = gap
			if f.toml {
				lead = " "
			}
		}
		if last.comma > 0 {
			comma = ","
		} else {
			head = head[:last.end] + "," + head[last.end:]
		}
	case commented:
	case f.toml:
		lead = ""
	case !strings.Contains(f.text[at:parent.end], "\n"):
		tail = "\n" + f.indent(parent.start) + f.text[parent.end-1:]
	}
	entry := f.render(nest(rest[1:], value), lead)
	if f.text[parent.value] == '{' {
		switch {
		case f.toml:
			entry = tomlKey(rest[0]) + " = " + entry
		case lead == "":
			entry = quote(rest[0]) + ":" + entry
		default:
			entry = quote(rest[0]) + ": " + entry
		}
	}
	return head + lead + entry + comma + tail
}

func (f flow) render(value, lead string) string {
	if f.toml {
		return tomlValue(gjson.Parse(value))
	}
	indented := jsontext.Value(value)
	if indent, lines := strings.CutPrefix(lead, "\n"); lines && indented.Indent(jsontext.WithIndentPrefix(indent), jsontext.WithIndent(f.unit())) == nil {
		return string(indented)
	}
	return value
}

// remove takes a member away with one comma. Comments around it stay.
func (f flow) remove(key []string) string {
	parent, _ := f.find(key[:len(key)-1])
	members := f.members(parent)
	i := index(members, key[len(key)-1])
	m := members[i]
	gap := f.gap(m.start)
	head, tail := f.text[:m.start-len(gap)], f.text[m.end:]
	before := parent.value + 1
	if i > 0 {
		before = members[i-1].comma + 1
	}
	commented := f.endsInComment(head[before:])
	if m.comma > 0 {
		tail = f.text[m.end:m.comma] + f.text[m.comma+1:]
	} else if i > 0 {
		head = head[:before-1] + head[before:]
	}
	// What follows on the line moves up to the member's place, and never into a comment.
	if rest := strings.TrimLeft(tail, " \t"); rest[0] != '\n' && rest[0] != '\r' && (commented || i == 0 && len(members) > 1) {
		return head + gap + rest
	}
	return head + tail
}

// endsInComment reports whether a comment would swallow what came right after some trivia.
func (f flow) endsInComment(trivia string) bool {
	return flow{trivia + "x", f.toml}.trivia(0) > len(trivia)
}

// gap is the white space before an offset.
func (f flow) gap(at int) string { return f.text[len(strings.TrimRight(f.text[:at], blanks)):at] }

// indent is that of the line with the offset.
func (f flow) indent(at int) string {
	line := f.text[strings.LastIndexByte(f.text[:at], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// unit is the file's step of indentation.
func (f flow) unit() string {
	return cmp.Or(f.indent(f.trivia(f.trivia(0)+1)), "  ")
}

// nest wraps a JSON value in what a key leads through.
func nest(key []string, value string) string {
	for i := len(key) - 1; i >= 0; i-- {
		if key[i] == element {
			value = "[" + value + "]"
		} else {
			value = "{" + quote(key[i]) + ":" + value + "}"
		}
	}
	return value
}

// encode writes compact JSON, with the keys of maps sorted.
func encode(value any) (string, error) {
	text, err := json.Marshal(value, json.Deterministic(true), lenient())
	return string(text), err
}

// quote makes a string of JSON that is also one of TOML.
func quote(text string) string {
	quoted, _ := encode(text) // a string always encodes
	return strings.ReplaceAll(quoted, "\x7f", `\u007f`)
}
