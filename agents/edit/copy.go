package edit

import (
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"example.com/st/agents/skillfile"
)

// File is a file to make.
type File struct {
	Path, Raw string
	Mode      fs.FileMode
}

// copyNotes starts the name of the note that each file of an owner's copy has.
func copyNotes(owner string) string { return "copy\n" + owner + "\n" }

func digest(raw string) string { return strconv.FormatUint(xxhash.Sum64String(raw), 16) }

// AddCopy plans to make files at or below top, as a copy of the owner. From says what they are a copy of.
func (d *Editor) AddCopy(owner, from, top string, files []File) {
	for _, file := range files {
		d.Notes[copyNotes(owner)+file.Path] = strings.Join([]string{digest(file.Raw), top, missingFolder(file.Path)}, "\x00")
		d.own = append(d.own, FileChange{Path: file.Path, After: file.Raw, Creates: true, Mode: file.Mode, Copy: top, Summary: []string{"+ a copy of " + from}})
	}
}

// CopyOf returns the folder or file at which st made a copy of the owner, or nothing.
func (n UndoNotes) CopyOf(owner string) string {
	for name, note := range n {
		if parts := strings.Split(note, "\x00"); strings.HasPrefix(name, copyNotes(owner)) && len(parts) > 1 {
			return parts[1]
		}
	}
	return ""
}

// RemoveCopy plans to take back AddCopy. If any of the files has been edited since, they all stay, and it reports false.
func (d *Editor) RemoveCopy(owner string) (removed bool) {
	var changes []FileChange
	removed = true
	for _, name := range slices.Sorted(maps.Keys(d.Notes)) {
		path, ok := strings.CutPrefix(name, copyNotes(owner))
		parts := strings.Split(d.Notes[name], "\x00")
		if !ok || len(parts) != 3 {
			continue
		}
		delete(d.Notes, name)
		if raw, _, err := skillfile.ReadRegular(path, maxSize); !skillfile.Absent(err) {
			// Through a link, the file that it leads to would go.
			removed = removed && err == nil && digest(raw) == parts[0] && target(path) == path && target(parts[1]) == parts[1]
			changes = append(changes, FileChange{Path: path, Before: raw, Removes: true, Copy: parts[1], prune: parts[2], Summary: []string{"- the copy that st made"}})
		}
	}
	if removed {
		d.own = append(d.own, changes...)
	}
	return removed
}
