// Package edit owns every change that st makes to a user's files. A change is planned
// as a value, which can be shown, and then applied atomically. Settings in JSON or TOML
// are changed through a Document, which keeps every byte that it is not asked to touch.
package edit

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding/unicode"

	"example.com/st/agents/skillfile"
)

// maxSize bounds a file. Claude Code's own state file reaches tens of megabytes.
const maxSize = 256 << 20

// FileChange is what one file holds now, and what it is to hold.
type FileChange struct {
	Path string
	// Before and After are the bytes on disk.
	Before, After string
	// Creates is set if there is no file yet, and Removes if it is to go.
	Creates, Removes bool
	// Mode is that of a file that is created, before the umask.
	Mode fs.FileMode
	// Summary has a line for each setting that changes. It is shown in place of the diff,
	// whose neighbouring lines could hold the user's keys.
	Summary []string
	// Copy is the folder or file that st copied, if this file is a part of that. It is then named in place of its parts.
	Copy string

	// prune is the topmost folder that goes with a removed file, if nothing else is in it.
	prune string
	// rewrite is the function that Plan was given.
	rewrite func(text string) (string, error)
}

// Plan reads a file and has rewrite say what it is to hold. Rewrite gets and returns
// UTF-8 with no byte order mark, and with LF where the file has CRLF throughout; the
// change puts all that back. A missing file is empty. Apply calls rewrite again.
func Plan(path string, rewrite func(text string) (string, error)) (FileChange, error) {
	change, text, err := read(path)
	if err != nil {
		return FileChange{}, err
	}
	if text, err = rewrite(text); err != nil {
		return FileChange{}, err
	}
	change.After, change.rewrite = encodeLike(change.Before, text), rewrite
	return change, nil
}

// Create plans a new file. Apply refuses it if the path is taken by then.
func Create(path, text string) FileChange {
	return FileChange{Path: path, After: text, Creates: true, Mode: 0o666}
}

// RemoveWithFolder plans to remove a file that holds raw, and its folder if nothing else is in it.
func RemoveWithFolder(path, raw string) FileChange {
	return FileChange{Path: path, Before: raw, Removes: true, prune: filepath.Dir(path)}
}

// read returns a change that changes nothing yet, and the file's text.
func read(path string) (FileChange, string, error) {
	raw, _, err := skillfile.ReadRegular(path, maxSize)
	if skillfile.Absent(err) {
		return Create(path, ""), "", nil
	}
	if err != nil {
		return FileChange{}, "", err
	}
	text := strings.TrimPrefix(raw, bom)
	if skillfile.IsUTF16(raw) {
		text = skillfile.Decode(raw)
	}
	if isCRLF(text) {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	if encodeLike(raw, text) != raw {
		return FileChange{}, "", fmt.Errorf("%s has damaged UTF-16 text, which st could not write back; save it as UTF-8", path)
	}
	return FileChange{Path: path, Before: raw, After: raw}, text, nil
}

const bom = "\uFEFF"

func isCRLF(text string) bool {
	n := strings.Count(text, "\r\n")
	return n > 0 && n == strings.Count(text, "\n")
}

// encodeLike gives text the byte order mark, encoding and line ends of model.
func encodeLike(model, text string) string {
	if isCRLF(skillfile.Decode(model)) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	switch {
	case skillfile.IsUTF16(model):
		// The encoder replaces what is not UTF-8, and so cannot fail.
		text, _ = unicode.UTF16(unicode.Endianness(model[0] == 0xff), unicode.UseBOM).NewEncoder().String(text)
		if text == "" {
			return model[:2]
		}
	case strings.HasPrefix(model, bom):
		return bom + text
	}
	return text
}

// Empty reports whether applying the change would do nothing.
func (c FileChange) Empty() bool { return c.Before == c.After && !c.Removes && c.Copy == "" }

// Pending leaves out the changes that would do nothing.
func Pending(changes []FileChange) []FileChange {
	return slices.DeleteFunc(slices.Clone(changes), FileChange.Empty)
}

// Diff is the hunks of the change as a unified diff, for reading.
func (c FileChange) Diff() string {
	before, after := c.Before, c.After
	if skillfile.IsUTF16(before) {
		before, after = skillfile.Decode(before), skillfile.Decode(after)
	}
	return strings.TrimPrefix(udiff.Unified("", "", before, after), "--- \n+++ \n")
}
