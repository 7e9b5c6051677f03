package skillfile

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"example.com/st/agents/reach"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/wording"
)

// Document is the file as the specification reads it.
func (f *File) Document() *skilldoc.Document {
	header, body, fenced := f.Split()
	d := &skilldoc.Document{
		Path: f.Path, RealPath: f.RealPath, Stem: f.Stem(), Version: f.Version, Raw: f.Raw, Text: f.Text, BOM: f.BOM(), UTF16: f.UTF16(),
		Fenced: fenced, Body: body, BodyLine: 1 + strings.Count(f.Text[:len(f.Text)-len(body)], "\n"),
	}
	front := f.Parse(header)
	if d.SyntaxError = front.Fault; d.SyntaxError != nil {
		front, d.Repairs = repair(header, front)
	}
	d.Fields = make([]skilldoc.Field, len(front.Fields))
	for i, field := range front.Fields {
		d.Fields[i] = field.neutral()
	}
	return d
}

// CheckReferences fills in the document's references, commands and files, and looks for each on disk.
func CheckReferences(d *skilldoc.Document) {
	fileSearch{d: d, dirs: []string{filepath.Dir(d.Path)}}.run()
}

// CheckOwnFiles is CheckReferences for an author, who asks only whether the skill's own files work. It is faster, as it leaves out
// most commands that name no path, and the files that are neither run nor named through a variable. If the skill's file is
// a link, a path may start beside its target too.
func CheckOwnFiles(d *skilldoc.Document) {
	fileSearch{d: d, dirs: slices.Compact([]string{filepath.Dir(d.RealPath), filepath.Dir(d.Path)}), ownOnly: true}.run()
}

// fileSearch looks for the files that a document names, from each of some folders.
type fileSearch struct {
	d       *skilldoc.Document
	dirs    []string
	ownOnly bool
}

func (s fileSearch) run() {
	d := s.d
	missing := func(path string) bool {
		return !slices.ContainsFunc(s.dirs, func(dir string) bool {
			// Joining would clean away a .. that the system resolves after following a link.
			_, err := reach.Stat(dir + "/" + path)
			return !Absent(err)
		})
	}
	d.References = d.ParseReferences()
	for i := range d.References {
		ref := &d.References[i]
		ref.Missing = missing(ref.Path)
		ref.FolderMissing = ref.Missing && missing(filepath.Dir(ref.Path))
	}
	s.findCommands()
}

func (f Field) neutral() skilldoc.Field {
	field := skilldoc.Field{Key: f.Key, Line: f.Line, Column: f.Value.Column, Shape: skilldoc.ShapeText, Text: f.Value.Value}
	if f.Value.Line+1 != f.Line {
		field.Column = 1
	}
	switch {
	case f.Value.Kind == yaml.SequenceNode:
		field.Shape = skilldoc.ShapeList
	case f.Value.Kind == yaml.MappingNode:
		field.Shape = skilldoc.ShapeMap
	case f.Value.Tag == "!!null":
		field.Shape, field.Text = skilldoc.ShapeNull, ""
	case f.Value.Style == 0:
		field.Comment = f.Value.LineComment
	}
	return field
}

var keyLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^( *)([\w-]+):(?:[ \t]+(.*))?$`) })

// mostRepairs bounds how often a header is parsed again.
const mostRepairs = 16

// repair quotes the values that make a header invalid, one at a time. It gives no
// edits unless the result is valid.
func repair(header string, front *Frontmatter) (*Frontmatter, []skilldoc.LineEdit) {
	// The first line stands for the fence, so that an index is a line's number less one.
	lines := strings.Split("\n"+strings.TrimSuffix(header, "\n"), "\n")
	var edits []skilldoc.LineEdit
	for range mostRepairs {
		edit, ok := requote(lines, min(front.Fault.Line, len(lines))-1)
		if !ok || len(edits) > 0 && edit.Line <= edits[len(edits)-1].Line {
			break
		}
		edits = append(edits, edit)
		// Empty lines keep the later ones at their numbers.
		clear(lines[edit.Line-1 : edit.Line-1+edit.Count])
		lines[edit.Line-1] = edit.Lines[0]
		if front = parse(strings.Join(lines[1:], "\n")); front.Fault == nil {
			return front, edits
		}
	}
	return &Frontmatter{}, nil
}

// requote puts the value that holds the line at index at on one line, in quotes.
func requote(lines []string, at int) (skilldoc.LineEdit, bool) {
	isTop := func(line string) bool { return !strings.HasPrefix(line, " ") && keyLine().MatchString(line) }
	first, end := at, at+1
	for first > 0 && !isTop(lines[first]) {
		first--
	}
	for end < len(lines) && !isTop(lines[end]) && strings.TrimSpace(lines[end]) != "" && lines[end][0] != '#' {
		end++
	}
	parts := keyLine().FindStringSubmatch(lines[first])
	if parts != nil && parts[3] == "" {
		// In a nested map only the faulty line is quoted.
		first, end, parts = at, at+1, keyLine().FindStringSubmatch(lines[at])
	}
	if parts == nil || strings.TrimSpace(parts[3]) == "" || strings.ContainsAny(parts[3][:1], "|>") {
		return skilldoc.LineEdit{}, false
	}
	value := strings.TrimSpace(parts[3])
	for _, line := range lines[first+1 : end] {
		// These are a body under frontmatter that was never closed, or the marks of a merge conflict.
		if strings.TrimSpace(line) == "" || strings.ContainsAny(line[:1], "#<=>|`") || parts[2] == "name" {
			return skilldoc.LineEdit{}, false
		}
		value += " " + strings.TrimSpace(line)
	}
	switch mark := value[:1]; {
	case mark == "[" && !strings.Contains(value, "]"), mark == "{":
		return skilldoc.LineEdit{}, false // meant as a list or a map
	case (mark == `"` || mark == "'") && (strings.HasSuffix(value, mark) || strings.Count(value, mark) == 1):
		value = strings.ReplaceAll(strings.TrimSuffix(value[1:], mark), `\`+mark, mark)
	}
	return skilldoc.LineEdit{Line: first + 1, Count: end - first, Lines: []string{parts[1] + parts[2] + ": " + wording.YAMLQuote(value)}}, true
}
