package edit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Notes remembers what a change replaced, so that a later one can put it back exactly: a
// setting's former value, an empty object that got its first member, a file that did
// not exist. It holds nothing else of the file.
type Notes map[string]string

// element, at the end of a key, stands for a new last element of an array.
const element = "\x00"

// Document is a settings file that is being changed. A key is the names that lead to a
// value, with the index as the name in an array. The first error sticks, and Change returns it.
type Document struct {
	format Format
	notes  Notes
	change Change
	// text always ends its last line, and standard is the same as plain JSON.
	text, standard string
	unended        bool
	err            error
}

// Open reads a settings file, which may be missing or blank. Notes may be nil.
func Open(path string, format Format, notes Notes) *Document {
	if notes == nil {
		notes = Notes{}
	}
	d := &Document{format: format, notes: notes}
	d.change, d.text, d.err = read(path)
	d.change.Path, d.change.Mode = path, 0o600
	if d.unended = d.text != "" && !strings.HasSuffix(d.text, "\n"); d.unended {
		d.text += "\n"
	}
	if d.err != nil || d.blank() {
		return d
	}
	var err error
	if d.standard, err = format.Standard(d.text); err != nil {
		d.standard, d.err = "", fmt.Errorf("%s is not valid %s (%w); st changes no file that it cannot parse, so mend it first", path, format.Name, err)
	} else if !d.Get().IsObject() {
		d.err = fmt.Errorf("%s does not hold an object of settings; mend it first", path)
	}
	return d
}

func (d *Document) blank() bool { return flow{d.text, d.format.toml}.trivia(0) == len(d.text) }

// Path is the file's.
func (d *Document) Path() string { return d.change.Path }

// Err is the first error so far.
func (d *Document) Err() error { return d.err }

// Get returns a value as JSON, whatever the format.
func (d *Document) Get(key ...string) gjson.Result {
	return gjson.Parse(flow{text: d.standard}.source(key))
}

// Set gives a key a value, which is anything that encodes as JSON.
func (d *Document) Set(value any, key ...string) {
	encoded, err := encode(value)
	old := d.Get(key...)
	if d.err = cmp.Or(d.err, err); d.err != nil || same(old, gjson.Parse(encoded)) {
		return
	}
	switch source := d.format.parse(d.text).source(key); {
	case !old.Exists():
		d.add(key, encoded)
	case source == "":
		d.update(d.format.parse(d.text).remove(key))
		d.add(key, encoded)
	default:
		// An object or array is never put back: st replaces only those that it wrote itself.
		if old.Type != gjson.JSON {
			d.notes[d.note(key)] = source
		}
		d.update(d.format.parse(d.text).replace(key, flow{toml: d.format.toml}.render(encoded, "")))
	}
	if d.err == nil && !same(d.Get(key...), gjson.Parse(encoded)) {
		d.refuse(key)
	}
	d.summarize("+", key, " = "+encoded)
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
	_, missing := flow{text: d.standard}.find(key)
	found := key[:len(key)-len(missing)]
	if parent := d.Get(found...); len(missing) == 0 || !fresh && (parent.Type != gjson.JSON || parent.IsArray() != (missing[0] == element)) {
		d.refuse(found)
		return
	}
	for n := len(found) + 1; n <= len(key); n++ {
		delete(d.notes, d.note(key[:n]))
	}
	if !fresh && d.vacant(found) {
		d.notes[d.note(found)] = d.format.parse(d.text).source(found)
		if len(found) == 0 {
			delete(d.notes, d.creation())
		}
	}
	d.update(d.format.parse(d.text).add(key, value))
}

// Unset takes back a Set: the key gets the value that it had before, or is removed.
func (d *Document) Unset(key ...string) {
	source, replaced := d.notes[d.note(key)]
	switch old := d.Get(key...); {
	case d.err != nil || !old.Exists():
	case replaced && old.Type != gjson.JSON:
		delete(d.notes, d.note(key))
		d.update(d.format.parse(d.text).replace(key, source))
		d.summarize("+", key, " = "+source)
	default:
		d.Remove(key...)
	}
}

// Remove takes a key away, whatever it had before.
func (d *Document) Remove(key ...string) {
	if d.err == nil && d.Get(key...).Exists() {
		d.remove(key)
		d.summarize("-", key, "")
	}
}

// Drop takes back an Append: it removes the elements of an array that match,
// which it is asked about from the last to the first.
func (d *Document) Drop(match func(gjson.Result) bool, key ...string) {
	if array := d.Get(key...); array.IsArray() {
		for i, each := range slices.Backward(array.Array()) {
			if d.err == nil && match(each) {
				d.remove(append(slices.Clip(key), strconv.Itoa(i)))
				d.summarize("-", key, "[] = "+each.Get("@ugly").Raw)
			}
		}
	}
}

// remove also takes away what it leaves empty, unless that was there before.
func (d *Document) remove(key []string) {
	gone := d.note(key) + "\n"
	maps.DeleteFunc(d.notes, func(note, _ string) bool { return strings.HasPrefix(note+"\n", gone) })
	d.update(d.format.parse(d.text).remove(key))
	for key = key[:len(key)-1]; len(key) > 0 && !d.Get(key...).Exists(); {
		key = key[:len(key)-1] // a table of TOML that had no header of its own
	}
	if d.err != nil || !d.vacant(key) {
		return
	}
	source, found := d.notes[d.note(key)]
	delete(d.notes, d.note(key))
	_, created := d.notes[d.creation()]
	switch {
	case len(key) > 0 && !found:
		d.remove(key)
	case source != "":
		d.update(d.format.parse(d.text).replace(key, source))
	case d.format.toml:
	case found || created:
		root := flow{text: d.text}.root()
		d.update(d.text[:root.start] + strings.TrimPrefix(d.text[root.end:], "\n"))
	}
}

// vacant reports whether a key has an object or array with nothing in it, not even a comment.
func (d *Document) vacant(key []string) bool {
	empty := func(source string) bool { return strings.Trim(source, "{}[]"+blanks) == "" }
	value := d.Get(key...)
	return value.Type == gjson.JSON && strings.TrimSpace(value.Raw[1:len(value.Raw)-1]) == "" && empty(d.format.parse(d.text).source(key))
}

func (d *Document) update(text string) {
	if d.err != nil {
		return
	}
	if d.text, d.standard = text, ""; !d.blank() {
		var err error
		if d.standard, err = d.format.Standard(text); err != nil {
			d.standard, d.err = "", fmt.Errorf("st cannot change %s the way it is laid out (%w); make the change by hand", d.Path(), err)
		}
	}
}

func (d *Document) refuse(key []string) {
	d.err = cmp.Or(d.err, fmt.Errorf("%s in %s is not of the kind that st expects there; mend it first", tomlKey(key...), d.Path()))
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
func (d *Document) Change() (Change, error) {
	if d.err != nil {
		return Change{}, d.err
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
