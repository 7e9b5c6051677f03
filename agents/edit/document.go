package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// UndoNotes remembers what a change replaced, so that a later one can put it back exactly: a
// setting's former value, an empty object that got its first member, a file that did
// not exist. It holds nothing else of the file.
type UndoNotes map[string]string

// element, at the end of a key, stands for a new last element of an array.
const element = "\x00"

// Document is a settings file that is being changed. A key is the names that lead to a
// value, with the index as the name in an array. The first error sticks, and Change returns it.
type Document struct {
	format Format
	notes  UndoNotes
	change FileChange
	// text always ends its last line, and standard is the same as plain JSON.
	text, standard string
	unended        bool
	top            []member
	parsed         syntax
	err            error
}

// Open reads a settings file, which may be missing or blank. Notes may be nil.
func Open(path string, format Format, notes UndoNotes) *Document {
	change, text, err := read(path)
	d := Parse(path, text, format)
	change.Path, change.Mode = path, 0o600
	d.change, d.err = change, cmp.Or(err, d.err)
	if notes != nil {
		d.notes = notes
	}
	if hardLinked(path) {
		// Removing the file would leave st's entries under its other names.
		delete(d.notes, d.creation())
	}
	return d
}

// Parse makes a document of a text that is in no file. Errors call it by the given name.
func Parse(name, text string, format Format) *Document {
	d := &Document{format: format, notes: UndoNotes{}, change: FileChange{Path: name}, text: text}
	if d.unended = text != "" && !strings.HasSuffix(text, "\n"); d.unended {
		d.text += "\n"
	}
	if d.blank() {
		return d
	}
	var err error
	if d.standard, err = format.Standard(d.text); err != nil {
		d.standard, d.err = "", fmt.Errorf("%s is not valid %s (%w); st changes no file that it cannot parse, so fix it first", name, format.Name, err)
	} else if !d.Get().IsObject() {
		d.err = fmt.Errorf("%s does not hold an object of settings; fix it first", name)
	}
	return d
}

// blank reports whether there are only comments, none of which would swallow a value after it.
func (d *Document) blank() bool {
	return flow{d.text + "\nx", d.format.toml}.trivia(0) == len(d.text)+1
}

// Path is the file's.
func (d *Document) Path() string { return d.change.Path }

// Text is the document with the changes so far.
func (d *Document) Text() string { return d.text }

// Err is the first error so far.
func (d *Document) Err() error { return d.err }

// Get returns a value as JSON, whatever the format.
func (d *Document) Get(key ...string) gjson.Result {
	if at, missing := d.find(key); len(missing) == 0 {
		return gjson.Parse(d.standard[at.value:at.end])
	}
	return gjson.Result{}
}

// find follows a key through the plain JSON, whose top level it lists only once.
func (d *Document) find(key []string) (member, []string) {
	f := flow{text: d.standard}
	root := member{value: f.trivia(0), end: len(strings.TrimRight(d.standard, blanks))}
	if len(key) == 0 {
		root.end = max(root.value, root.end)
		return root, nil
	}
	if d.top == nil {
		d.top = f.members(root)
	}
	if i := index(d.top, key[0]); i >= 0 {
		return f.descend(d.top[i], key[1:])
	}
	return root, key
}

// syntax parses the text once for each change to it.
func (d *Document) syntax() syntax {
	if d.parsed == nil {
		d.parsed = d.format.parse(d.text)
	}
	return d.parsed
}

// Set gives a key a value, which is anything that encodes as JSON.
func (d *Document) Set(value any, key ...string) {
	encoded, err := encode(value)
	old := d.Get(key...)
	d.err = cmp.Or(d.err, err)
	if d.err != nil || same(old, gjson.Parse(encoded)) {
		return
	}
	switch {
	case !old.Exists():
		d.add(key, encoded)
	case d.syntax().source(key) == "":
		d.update(d.syntax().remove(key))
		d.add(key, encoded)
	default:
		// An object or array is never put back: st replaces only those that it wrote itself.
		if old.Type != gjson.JSON {
			d.notes[d.note(key)] = d.syntax().source(key)
		}
		d.update(d.syntax().replace(key, flow{toml: d.format.toml}.render(encoded, "")))
	}
	if d.err == nil && !same(d.Get(key...), gjson.Parse(encoded)) {
		d.refuse(key)
	}
	d.summarize("+", key, " = "+encoded)
}

// Amend is Set for a key that st has set before. Unset then still puts back what it had before that.
func (d *Document) Amend(value any, key ...string) {
	former, had := d.notes[d.note(key)]
	d.Set(value, key...)
	if delete(d.notes, d.note(key)); had {
		d.notes[d.note(key)] = former
	}
}

// Append adds a value to the end of an array.
func (d *Document) Append(value any, key ...string) {
	encoded, err := encode(value)
	if d.err = cmp.Or(d.err, err); d.err == nil {
		d.add(append(slices.Clip(key), element), encoded)
		d.summarize("+", key, "[] = "+encoded)
	}
}

func same(a, b gjson.Result) bool {
	x, errX := encode(a.Value())
	y, errY := encode(b.Value())
	return a.Exists() && errX == nil && errY == nil && x == y
}

func (d *Document) add(key []string, value string) {
	fresh := d.blank()
	if fresh {
		delete(d.notes, d.note(nil))
		delete(d.notes, d.creation())
		if d.change.Creates {
			d.notes[d.creation()] = missingFolder(d.Path())
		} else if !d.format.toml {
			d.notes[d.note(nil)] = ""
		}
		if !d.format.toml {
			d.update(d.text + "{}\n")
		}
	}
	_, missing := d.find(key)
	found := key[:len(key)-len(missing)]
	if parent := d.Get(found...); len(missing) == 0 || !fresh && (parent.Type != gjson.JSON || parent.IsArray() != (missing[0] == element)) {
		d.refuse(found)
		return
	}
	for n := len(found) + 1; n <= len(key); n++ {
		delete(d.notes, d.note(key[:n]))
	}
	if !fresh && d.isEmptyAt(found) {
		d.notes[d.note(found)] = d.syntax().source(found)
		if len(found) == 0 {
			delete(d.notes, d.creation())
		}
	}
	d.update(d.syntax().add(key, value))
}

func (d *Document) update(text string) {
	if d.err != nil {
		return
	}
	d.text, d.standard, d.top, d.parsed = text, "", nil, nil
	if !d.blank() {
		var err error
		if d.standard, err = d.format.Standard(text); err != nil {
			d.standard, d.err = "", fmt.Errorf("st cannot change %s the way it is laid out (%w); make the change by hand", d.Path(), err)
		}
	}
}

func (d *Document) refuse(key []string) {
	d.err = cmp.Or(d.err, fmt.Errorf("%s in %s is not of the kind that st expects there; fix it first", tomlKey(key...), d.Path()))
}

func (d *Document) summarize(sign string, key []string, value string) {
	d.change.Summary = append(d.change.Summary, sign+" "+tomlKey(key...)+value)
}

func (d *Document) note(key []string) string {
	return strings.Join(append([]string{d.Path()}, key...), "\n")
}

// creation names the note that says that st created the file, and from which folder down.
func (d *Document) creation() string { return "created\n" + d.Path() }

// Change returns all that was done as one change. A file that st created goes once it is empty.
func (d *Document) Change() (FileChange, error) {
	if d.err != nil {
		return FileChange{}, d.err
	}
	change, text := d.change, d.text
	if d.unended {
		text = strings.TrimSuffix(text, "\n")
	}
	change.After = encodeLike(change.Before, text)
	if folder, created := d.notes[d.creation()]; created && text == "" && change.Before != "" {
		change.Removes, change.prune = true, folder
		delete(d.notes, d.creation())
	}
	return change, nil
}
