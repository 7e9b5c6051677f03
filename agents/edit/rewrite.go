package edit

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// rewritePrefix starts the name of the note that takes a file's rewrites back.
const rewritePrefix = "rewritten\n"

// rewriteUndo takes back one rewrite. It keeps the lines that were replaced, and only a hash of the text up to
// the last of them, so that the rest of the file may change in the meantime.
type rewriteUndo struct {
	Length int
	Hash   []byte
	Edits  []replacement
}

type replacement struct {
	Start, End int
	Text       []byte
}

func hashOf(text string) []byte { return new(sha256.Sum256([]byte(text)))[:] }

func (u rewriteUndo) fits(text string) bool {
	return len(text) >= u.Length && slices.Equal(hashOf(text[:u.Length]), u.Hash)
}

func (d *Editor) rewrites(path string) (undos []rewriteUndo) {
	_ = json.Unmarshal([]byte(d.Notes[rewritePrefix+path]), &undos) // most files have no note
	return undos
}

// Rewrite plans to change the bytes of a file, and notes how Restore takes that back.
func (d *Editor) Rewrite(path, before, after string) error {
	undo := rewriteUndo{}
	for _, e := range udiff.Lines(after, before) {
		undo.Length, undo.Edits = e.End, append(undo.Edits, replacement{e.Start, e.End, []byte(e.New)})
	}
	// The next line tells whether lines that were only taken out still belong there.
	undo.Length += strings.IndexByte(after[undo.Length:], '\n') + 1
	undo.Hash = hashOf(after[:undo.Length])
	earlier := d.rewrites(path)
	if n := len(earlier); n > 0 && !earlier[n-1].fits(before) {
		earlier = nil
	}
	note, err := json.Marshal(append(earlier, undo))
	d.Notes[rewritePrefix+path] = string(note)
	d.own = append(d.own, lineChange(path, before, after))
	return err
}

// ErrEditedSince says that a rewrite cannot be taken back.
var ErrEditedSince = errors.New("is gone or was edited since st fixed it, so it is left as it is")

// Restore plans to take back the rewrites of a file, and forgets them.
func (d *Editor) Restore(path string) error {
	change, _, err := read(path)
	text := change.Before
	for _, undo := range slices.Backward(d.rewrites(path)) {
		if !undo.fits(text) {
			break
		}
		for _, e := range slices.Backward(undo.Edits) {
			text = text[:e.Start] + string(e.Text) + text[e.End:]
		}
	}
	delete(d.Notes, rewritePrefix+path)
	if text == change.Before {
		return cmp.Or(err, fmt.Errorf("%s %w", path, ErrEditedSince))
	}
	d.own = append(d.own, lineChange(path, change.Before, text))
	return nil
}

// Rewritten lists the files whose rewrites can be taken back.
func Rewritten(notes UndoNotes) (paths []string) {
	for name := range notes {
		if path, ok := strings.CutPrefix(name, rewritePrefix); ok {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// lineChange sums a change up by the lines that go and come.
func lineChange(path, before, after string) FileChange {
	change := FileChange{Path: path, Before: before, After: after}
	for _, e := range udiff.Lines(before, after) {
		for i, text := range []string{before[e.Start:e.End], e.New} {
			for line := range strings.Lines(text) {
				change.Summary = append(change.Summary, "-+"[i:i+1]+" "+strings.ReplaceAll(strings.TrimRight(line, "\r\n"), bom, "<BOM>"))
			}
		}
	}
	return change
}
