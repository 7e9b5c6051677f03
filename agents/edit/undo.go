package edit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Unset takes back a Set: the key gets the value that it had before, or is removed.
func (d *Document) Unset(key ...string) {
	source, replaced := d.notes[d.note(key)]
	switch old := d.Get(key...); {
	case d.err != nil || !old.Exists():
	case replaced && old.Type != gjson.JSON:
		delete(d.notes, d.note(key))
		d.update(d.syntax().replace(key, source))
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
	d.update(d.syntax().remove(key))
	for key = key[:len(key)-1]; len(key) > 0 && !d.Get(key...).Exists(); {
		key = key[:len(key)-1] // a table of TOML that had no header of its own
	}
	if d.err != nil || !d.isEmptyAt(key) {
		return
	}
	source, found := d.notes[d.note(key)]
	delete(d.notes, d.note(key))
	_, created := d.notes[d.creation()]
	switch {
	case len(key) > 0 && !found:
		d.remove(key)
	case source != "":
		d.update(d.syntax().replace(key, source))
	case d.format.toml:
	case found || created:
		root := flow{text: d.text}.root()
		d.update(d.text[:root.start] + strings.TrimPrefix(d.text[root.end:], "\n"))
	}
}

// isEmptyAt reports whether a key has an object or array with nothing in it, not even a comment.
func (d *Document) isEmptyAt(key []string) bool {
	empty := func(source string) bool { return strings.Trim(source, "{}[]"+blanks) == "" }
	value := d.Get(key...)
	return value.Type == gjson.JSON && strings.TrimSpace(value.Raw[1:len(value.Raw)-1]) == "" && empty(d.syntax().source(key))
}

// Created reports whether it was st that created the file.
func (d *Document) Created() bool {
	_, created := d.notes[d.creation()]
	return created
}
