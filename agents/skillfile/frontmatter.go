package skillfile

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"example.com/st/agents/jsonl"
	"example.com/st/evidence/skilldoc"
)

// Frontmatter is the result of parsing a file's YAML header strictly.
type Frontmatter struct {
	// Fields are the top-level keys in order, repeats included.
	Fields []Field
	// Fault is set when the YAML is invalid; there are then no fields.
	Fault *SyntaxError
}

// Field is a top-level key. Line counts from the start of the file.
type Field struct {
	Key   string
	Line  int
	Value *yaml.Node
}

// SyntaxError is where and why YAML is invalid.
type SyntaxError = skilldoc.SyntaxError

// NotAMap is the message for valid YAML that has no keys.
const NotAMap = "it is not a list of keys and values"

// Split cuts the text as the specification does: between a first line and a later one
// that are both "---". Without them it reports false, and all is body.
func (f *File) Split() (header, body string, ok bool) {
	first, rest, _ := strings.Cut(f.Text, "\n")
	if !isFence(first) {
		return "", f.Text, false
	}
	at := 0
	for line := range strings.Lines(rest) {
		if isFence(line) {
			return rest[:at], rest[at+len(line):], true
		}
		at += len(line)
	}
	return "", f.Text, false
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

// Frontmatter parses the header that Split gives.
func (f *File) Frontmatter() *Frontmatter {
	header, _, _ := f.Split()
	return f.Parse(header)
}

// Parse parses a header that starts on the file's second line: one that an agent cuts
// or repairs in its own way. Agents that arrive at the same text share the result.
func (f *File) Parse(header string) *Frontmatter {
	if known, ok := f.parsed.Load(header); ok {
		if front, ok := known.(*Frontmatter); ok {
			return front
		}
	}
	front := parse(header)
	f.parsed.Store(header, front)
	return front
}

// ParseOrRepair parses a header. If it is invalid, it tries once more with each line repaired, and else keeps the first fault.
func (f *File) ParseOrRepair(header string, repair func(line string) string) *Frontmatter {
	front := f.Parse(header)
	if front.Fault == nil {
		return front
	}
	var lines strings.Builder
	for line := range strings.Lines(header) {
		lines.WriteString(repair(line))
	}
	if repaired := f.Parse(lines.String()); repaired.Fault == nil {
		return repaired
	}
	return front
}

func parse(header string) *Frontmatter {
	var document yaml.Node
	if err := DecodeYAML(header, &document); err != nil {
		// YAML 1.2 allows an escaped slash, as JSON does, and the library does not.
		if plain := strings.NewReplacer(`\\`, `\\`, `\/`, "/").Replace(header); plain != header {
			return parse(plain)
		}
		return &Frontmatter{Fault: syntaxError(header, err)}
	}
	if len(document.Content) == 0 {
		return &Frontmatter{}
	}
	top := document.Content[0]
	if top.Kind != yaml.MappingNode {
		return &Frontmatter{Fault: &SyntaxError{Line: top.Line + 1, Column: top.Column, Message: NotAMap}}
	}
	front := &Frontmatter{}
	for pair := range slices.Chunk(top.Content, 2) {
		value := pair[1]
		if value.Alias != nil {
			value = value.Alias
		}
		front.Fields = append(front.Fields, Field{Key: pair[0].Value, Line: pair[0].Line + 1, Value: value})
	}
	return front
}

// DecodeYAML reads a text into a value. The library would hold hundreds of bytes for each
// bracket of a line before it noticed how deep they go.
func DecodeYAML(text string, into any) error {
	if !jsonl.Shallow(text) {
		return errors.New("it is nested too deeply")
	}
	return yaml.Unmarshal([]byte(text), into)
}

// syntaxError places a fault where its author made it, which is not always where the parser gave up.
func syntaxError(header string, err error) *SyntaxError {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &SyntaxError{Line: 2, Column: 1, Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	}
	at, message := fault.Mark, fault.Message
	switch {
	case at.Line == 0:
		// A bad byte is known only by its offset.
		before := header[:min(at.Index, len(header))]
		at.Line, at.Column = 1+strings.Count(before, "\n"), 1+utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	case strings.HasPrefix(message, "mapping values are not allowed"):
		message = "a colon in unquoted text starts another key"
	case strings.HasSuffix(fault.ContextMsg, "a simple key"):
		at, message = fault.ContextMark, "this line is neither a key nor indented"
	case strings.HasSuffix(fault.ContextMsg, "a quoted scalar") && strings.HasPrefix(message, "found unexpected"):
		at, message = fault.ContextMark, "this quote is never closed"
	case strings.Contains(fault.ContextMsg, "a flow ") && at.Line > fault.ContextMark.Line:
		at, message = fault.ContextMark, "what opens here "+strings.Replace(message, "did not find expected", "lacks a", 1)
	case message == "did not find expected key":
		message = "text goes on after the value has ended"
	}
	return &SyntaxError{Line: at.Line + 1, Column: at.Column, Message: message}
}

// Field returns the last field with the key, or nil.
func (m *Frontmatter) Field(key string) *Field {
	for i := range slices.Backward(m.Fields) {
		if m.Fields[i].Key == key {
			return &m.Fields[i]
		}
	}
	return nil
}

// Has reports whether the key is there.
func (m *Frontmatter) Has(key string) bool { return m.Field(key) != nil }

// Line returns the key's line, or 1 if it is not there.
func (m *Frontmatter) Line(key string) int {
	if field := m.Field(key); field != nil {
		return field.Line
	}
	return 1
}

// Text returns a scalar value as written. A missing key, null, a list and a map are empty.
func (m *Frontmatter) Text(key string) string {
	if field := m.Field(key); field != nil && field.Value.Kind == yaml.ScalarNode && field.Value.Tag != "!!null" {
		return field.Value.Value
	}
	return ""
}

// IsTrue reports whether a value is one of the usual words for true.
func (m *Frontmatter) IsTrue(key string) bool { return m.isOneOf(key, "true", "yes", "on", "1") }

// IsFalse reports whether a value is one of the usual words for false.
func (m *Frontmatter) IsFalse(key string) bool { return m.isOneOf(key, "false", "no", "off", "0") }

func (m *Frontmatter) isOneOf(key string, words ...string) bool {
	return slices.Contains(words, strings.ToLower(strings.TrimSpace(m.Text(key))))
}

// List returns the items of a list, or a scalar as the only one.
func (m *Frontmatter) List(key string) []string {
	if text := m.Text(key); text != "" {
		return []string{text}
	}
	var items []string
	if field := m.Field(key); field != nil && field.Value.Kind == yaml.SequenceNode {
		for _, item := range field.Value.Content {
			items = append(items, item.Value)
		}
	}
	return items
}

// Repeated returns the first field whose key has come before, or nil.
func (m *Frontmatter) Repeated() *Field {
	seen := make(map[string]bool, len(m.Fields))
	for i, field := range m.Fields {
		if seen[field.Key] {
			return &m.Fields[i]
		}
		seen[field.Key] = true
	}
	return nil
}

// Unquote takes a pair of quotes off a value, and leaves any escapes in it.
func Unquote(value string) string {
	if n := len(value); n >= 2 && value[0] == value[n-1] && (value[0] == '"' || value[0] == '\'') {
		return value[1 : n-1]
	}
	return value
}

// QuotedLine writes a field as agents do when they repair a header: with its value in single quotes.
func QuotedLine(key, value string) string {
	return key + ": '" + strings.ReplaceAll(value, "'", "''") + "'\n"
}
