package skillfile

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/st/evidence"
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
type SyntaxError = evidence.SyntaxError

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

func parse(header string) *Frontmatter {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(header), &document); err != nil {
		// YAML 1.2 allows an escaped slash, as JSON does, and the library does not.
		if plain := strings.NewReplacer(`\\`, `\\`, `\/`, "/").Replace(header); plain != header {
			return parse(plain)
		}
		return &Frontmatter{Fault: syntaxError(err)}
	}
	if len(document.Content) == 0 {
		return &Frontmatter{}
	}
	top := document.Content[0]
	if top.Kind != yaml.MappingNode {
		return &Frontmatter{Fault: &SyntaxError{Line: top.Line + 1, Column: top.Column, Message: "it is not a list of keys and values"}}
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

func syntaxError(err error) *SyntaxError {
	fault := &SyntaxError{Line: 2, Column: 1, Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	if rest, ok := strings.CutPrefix(fault.Message, "line "); ok {
		number, message, _ := strings.Cut(rest, ": ")
		line, _ := strconv.Atoi(number)
		fault.Line, fault.Message = line+1, message
	}
	return fault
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
