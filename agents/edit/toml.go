package edit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tidwall/gjson"
)

// tomlText is a valid TOML document whose last line is ended.
type tomlText struct {
	text       string
	statements []statement
}

// statement is a table's header, or a key with its value.
type statement struct {
	// key is the whole way from the top, with an index after each array of tables.
	key []string
	// depth is how much of it the header gives.
	depth int
	// start and end are those of its lines.
	start, end, value, valueEnd int
}

func (s statement) header() bool { return s.depth == len(s.key) }

func hasPrefix(key, prefix []string) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}

func parseTOML(text string) tomlText {
	t := tomlText{text: text}
	var parser unstable.Parser
	var table []string
	lengths := map[string]int{}
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind != unstable.KeyValue {
			table = nil
		}
		s := statement{key: slices.Clone(table), depth: len(table)}
		for parts := node.Key(); parts.Next(); {
			part := parts.Node()
			s.key = append(s.key, string(part.Data))
			s.start = strings.LastIndexByte(text[:part.Raw.Offset], '\n') + 1
			s.end = int(part.Raw.Offset + part.Raw.Length)
			name := strings.Join(s.key, "\x00")
			if node.Kind == unstable.ArrayTable && parts.IsLast() {
				lengths[name]++
			}
			if n := lengths[name]; n > 0 {
				s.key = append(s.key, strconv.Itoa(n-1))
			}
		}
		if node.Kind == unstable.KeyValue {
			s.value = len(text) - len(strings.TrimLeft(text[s.end:], " \t="))
			s.valueEnd = int(node.Raw.Offset + node.Raw.Length)
			s.end = s.valueEnd
		} else {
			table, s.depth = s.key, len(s.key)
		}
		s.end += strings.IndexByte(text[s.end:], '\n') + 1
		t.statements = append(t.statements, s)
	}
	return t
}

// TOMLLine returns the line on which a valid TOML text sets a key or first opens it, or 0.
func TOMLLine(text string, key ...string) int {
	for _, s := range parseTOML(text + "\n").statements {
		if hasPrefix(s.key, key) || !s.header() && hasPrefix(key, s.key) {
			return 1 + strings.Count(text[:s.start], "\n")
		}
	}
	return 0
}

// inline finds the statement whose value is, or would hold, the key.
func (t tomlText) inline(key []string) (s statement, value flow, ok bool) {
	for _, s := range t.statements {
		if !s.header() && hasPrefix(key, s.key) {
			return s, flow{t.text[s.value:s.valueEnd], true}, true
		}
	}
	return s, value, false
}

func (t tomlText) with(s statement, value string) string {
	return t.text[:s.value] + value + t.text[s.valueEnd:]
}

// source is empty for a table with a header.
func (t tomlText) source(key []string) string {
	if s, value, ok := t.inline(key); ok {
		return value.source(key[len(s.key):])
	}
	return ""
}

func (t tomlText) replace(key []string, source string) string {
	if s, value, ok := t.inline(key); ok {
		return t.with(s, value.replace(key[len(s.key):], source))
	}
	return t.text
}

func (t tomlText) add(key []string, value string) string {
	if s, inline, ok := t.inline(key); ok {
		return t.with(s, inline.add(key[len(s.key):], value))
	}
	parent, name, parsed := key[:len(key)-1], key[len(key)-1], gjson.Parse(value)
	switch {
	case name == element && parsed.IsObject():
		return t.section("[["+tomlKey(parent...)+"]]", parsed)
	case name == element:
		return t.add(parent, "["+value+"]")
	case parsed.IsObject():
		return t.section("["+tomlKey(key...)+"]", parsed)
	}
	// The line goes after the last one of its table, which dotted keys may have made.
	at, depth := 0, 0
	for _, s := range t.statements {
		if s.depth <= len(parent) && hasPrefix(s.key, parent) {
			at, depth = s.end, s.depth
		}
	}
	if at == 0 && len(parent) > 0 {
		return t.section("["+tomlKey(parent...)+"]", gjson.Parse(nest([]string{name}, value)))
	}
	return t.text[:at] + tomlKey(key[depth:]...) + " = " + tomlValue(parsed) + "\n" + t.text[at:]
}

func (t tomlText) section(header string, table gjson.Result) string {
	section := strings.Join(append([]string{header}, tomlPairs(table)...), "\n") + "\n"
	if t.text == "" {
		return section
	}
	return t.text + "\n" + section
}

func (t tomlText) remove(key []string) string {
	if s, value, ok := t.inline(key); ok && len(key) > len(s.key) {
		return t.with(s, value.remove(key[len(s.key):]))
	}
	text := t.text
	for i, s := range slices.Backward(t.statements) {
		if !hasPrefix(s.key, key) && !t.onlyFor(i, key) {
			continue
		}
		head, tail := text[:s.start], text[s.end:]
		// A header goes with the empty line that sets it off.
		if s.header() && head == "" {
			tail = strings.TrimPrefix(tail, "\n")
		} else if s.header() && strings.HasSuffix(head, "\n\n") {
			head = head[:len(head)-1]
		}
		text = head + tail
	}
	return text
}

// onlyFor reports whether a statement is a header that add wrote for the key alone:
// tables within it stand earlier in the file, so it adds nothing once the key is gone.
func (t tomlText) onlyFor(i int, key []string) bool {
	header, rest := t.statements[i], t.statements[i+1:]
	return header.header() && len(rest) > 0 && !rest[0].header() && slices.Equal(rest[0].key, key) && (len(rest) == 1 || rest[1].header()) &&
		slices.ContainsFunc(t.statements[:i], func(s statement) bool { return hasPrefix(s.key, header.key) })
}

func tomlKey(parts ...string) string {
	written := slices.Clone(parts)
	for i, part := range parts {
		if part == "" || strings.Trim(part, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != "" {
			written[i] = quote(part)
		}
	}
	return strings.Join(written, ".")
}

func tomlPairs(table gjson.Result) (pairs []string) {
	for name, value := range table.ForEach {
		pairs = append(pairs, tomlKey(name.Str)+" = "+tomlValue(value))
	}
	return pairs
}

func tomlValue(value gjson.Result) string {
	switch {
	case value.IsObject():
		return "{ " + strings.Join(tomlPairs(value), ", ") + " }"
	case value.IsArray():
		var elements []string
		for _, each := range value.Array() {
			elements = append(elements, tomlValue(each))
		}
		return "[" + strings.Join(elements, ", ") + "]"
	case value.Type == gjson.String:
		return quote(value.Str)
	}
	return value.Raw
}
