package edit

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
)

// Editor holds the settings files of one plan open, so that many edits to a file make one change.
type Editor struct {
	// Notes are as they will be once the changes are applied.
	Notes     UndoNotes
	documents []*Document
	own       []FileChange
	err       error
}

// NewEditor starts a plan from the notes of earlier ones, which it leaves as they are.
func NewEditor(notes UndoNotes) *Editor {
	editor := &Editor{Notes: UndoNotes{}}
	maps.Copy(editor.Notes, notes)
	return editor
}

// Open returns a file with the edits made to it so far.
func (d *Editor) Open(path string, format Format) *Document {
	if i := slices.IndexFunc(d.documents, func(open *Document) bool { return open.Path() == path }); i >= 0 {
		return d.documents[i]
	}
	d.documents = append(d.documents, Open(path, format, d.Notes))
	return d.documents[len(d.documents)-1]
}

// WriteWhole plans the whole text of a file that is st's alone. With no text it goes, and so does its folder if that is then empty.
func (d *Editor) WriteWhole(path, text, purpose string) {
	change, _, err := read(path)
	change.After, change.Mode, change.Summary = text, 0o600, []string{"+ " + purpose}
	if text == "" {
		change.Removes, change.prune, change.Summary = !change.Creates, filepath.Dir(path), []string{"- " + purpose}
	}
	d.own, d.err = append(d.own, change), cmp.Or(d.err, err)
}

// Changes returns a change for each file that has one, or the first error with any file.
func (d *Editor) Changes() ([]FileChange, error) {
	changes := slices.Clone(d.own)
	for _, document := range d.documents {
		change, err := document.Change()
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return Pending(changes), d.err
}

// Track returns the paths of the files that some edits touch.
func (d *Editor) Track(edits func()) (paths []string) {
	before := map[*Document]int{}
	for _, document := range d.documents {
		before[document] = len(document.change.Summary)
	}
	edits()
	for _, document := range d.documents {
		if len(document.change.Summary) > before[document] {
			paths = append(paths, document.Path())
		}
	}
	return paths
}
