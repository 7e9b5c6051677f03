package edit

import (
	"maps"
	"slices"
)

// Desk holds the settings files of one plan open, so that many edits to a file make one change.
type Desk struct {
	// Notes are as they will be once the changes are applied.
	Notes     Notes
	documents []*Document
}

// NewDesk starts a plan from the notes of earlier ones, which it leaves as they are.
func NewDesk(notes Notes) *Desk {
	desk := &Desk{Notes: Notes{}}
	maps.Copy(desk.Notes, notes)
	return desk
}

// Open returns a file with the edits made to it so far.
func (d *Desk) Open(path string, format Format) *Document {
	if i := slices.IndexFunc(d.documents, func(open *Document) bool { return open.Path() == path }); i >= 0 {
		return d.documents[i]
	}
	d.documents = append(d.documents, Open(path, format, d.Notes))
	return d.documents[len(d.documents)-1]
}

// Changes returns a change for each file that has one, or the first error with any file.
func (d *Desk) Changes() (changes []Change, err error) {
	for _, document := range d.documents {
		change, err := document.Change()
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return Pending(changes), nil
}

// Track returns the paths of the files that some edits touch.
func (d *Desk) Track(edits func()) (paths []string) {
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
