// Package disk has the checks and reads of files that all agents need.
package disk

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := reach.Stat(path)
	return err == nil && info.IsDir()
}

// Exists reports whether path leads to anything.
func Exists(path string) bool {
	_, err := reach.Stat(path)
	return err == nil
}

// SameDir reports whether two paths lead to one folder. A session's folder has its links
// resolved, and the home need not have.
func SameDir(a, b string) bool {
	if a == b {
		return true
	}
	first, firstErr := reach.Stat(a)
	second, secondErr := reach.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// SamePath reports whether two paths are spellings of one, such as ~/code and ~/Code on a disk that ignores case.
func SamePath(a, b string) bool { return evidence.Folded(a) == evidence.Folded(b) && SameDir(a, b) }

// ByPath returns what settings hold for a folder, under any spelling of its path. The exact one goes first.
func ByPath[T any](settings map[string]T, dir string) T {
	if value, ok := settings[dir]; ok {
		return value
	}
	key, folded := "", evidence.Folded(dir)
	for other := range settings {
		if other > key && evidence.Folded(other) == folded && SameDir(other, dir) {
			key = other
		}
	}
	return settings[cmp.Or(key, dir)]
}

// MaxFileBytes bounds a settings file. Claude Code's own state file reaches tens of megabytes.
const MaxFileBytes = 256 << 20

// ReadFile returns the text of a regular file, whatever byte order mark it has.
func ReadFile(path string) (string, error) {
	raw, _, err := skillfile.ReadRegular(path, MaxFileBytes)
	return skillfile.Decode(raw), err
}

// Problem describes an error with a file, without saying the path twice.
func Problem(path string, err error) evidence.Problem {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return evidence.Problem{Path: path, Message: err.Error()}
}

// WriteFiles writes private files below dir. It takes their texts by relative path.
func WriteFiles(dir string, files map[string]string) (err error) {
	for name, text := range files {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	}
	return err
}
