// Package skilldoc describes a skill's file as the Agent Skills specification reads it.
package skilldoc

import (
	"cmp"
	"slices"
	"strings"
)

// Document is a skill's file as the Agent Skills specification reads it, whatever any agent makes of it.
type Document struct {
	Path, RealPath string
	// Stem is the name that the file's place gives it.
	Stem string
	// Version is a hash of the content.
	Version string
	// Raw is the bytes on disk. Text is the same as UTF-8, with no byte order mark and with LF line ends.
	Raw, Text  string
	BOM, UTF16 bool
	// Fenced is set when the file starts with frontmatter that is closed.
	Fenced bool
	// SyntaxError is set when that is not valid YAML. Repairs then make it valid, where
	// quoting is enough, and Fields are those of the repaired text.
	SyntaxError *SyntaxError
	Repairs     []LineEdit
	Fields      []Field
	// Body starts on line BodyLine.
	Body     string
	BodyLine int
	// References are the files that the body points to. They are filled in only for those who ask.
	References []Reference
	// Commands are those that the body shows or runs, and Files the files that they and the text name. They are filled in with References.
	Commands []Command
	Files    []File
}

// SyntaxError is where and why YAML is invalid. Line and Column count from 1, from the start of the file.
type SyntaxError struct {
	Line, Column int
	Message      string
}

// Shape is the kind of a YAML value.
type Shape string

// The shapes.
const (
	ShapeNull Shape = "empty"
	ShapeText Shape = "text"
	ShapeList Shape = "a list"
	ShapeMap  Shape = "a map"
)

// Field is a top-level key of the frontmatter.
type Field struct {
	Key string
	// Line is the key's, and Column the value's.
	Line, Column int
	Shape        Shape
	Text         string
	// Comment is what follows an unquoted value on its line, from the # on.
	Comment string
}

// Field returns the last field with the key, or nil.
func (d *Document) Field(key string) *Field {
	for i := len(d.Fields) - 1; i >= 0; i-- {
		if d.Fields[i].Key == key {
			return &d.Fields[i]
		}
	}
	return nil
}

// LineEdit replaces Count lines of a file, from Line on, with Lines. A byte order mark is part of the first line.
type LineEdit struct {
	Line, Count int
	Lines       []string
}

// ApplyEdits edits a file and keeps its line ends. Of edits that overlap, the first is made; the next patch has the rest.
func ApplyEdits(raw string, edits []LineEdit) string {
	lines := slices.Collect(strings.Lines(raw))
	end := "\n"
	if strings.HasSuffix(lines[0], "\r\n") {
		end = "\r\n"
	}
	slices.SortStableFunc(edits, func(a, b LineEdit) int { return cmp.Or(a.Line-b.Line, a.Count-b.Count) })
	edits = slices.CompactFunc(edits, func(a, b LineEdit) bool { return a.Line == b.Line && a.Count == b.Count })
	var edited strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Line <= done {
			continue
		}
		edited.WriteString(strings.Join(lines[done:edit.Line-1], ""))
		for _, line := range edit.Lines {
			edited.WriteString(line + end)
		}
		done = edit.Line - 1 + edit.Count
	}
	return edited.String() + strings.Join(lines[done:], "")
}
