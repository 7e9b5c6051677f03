package reach

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence"
)

// EvalSymlinks is filepath.EvalSymlinks for a path that may not answer. On a disk that ignores case it
// also spells each folder as the disk does, which is what macOS tells an agent. A file's name stays as given.
func EvalSymlinks(path string) (string, error) {
	path, err := checked(path, filepath.EvalSymlinks)
	if err != nil || !filepath.IsAbs(path) {
		return path, err
	}
	switch info, _ := os.Lstat(inOtherCase(path)); { // not found on a disk that minds case
	case info == nil:
		return path, nil
	case info.IsDir():
		return table().spell(path), nil
	}
	return filepath.Join(table().spell(filepath.Dir(path)), filepath.Base(path)), nil
}

// inOtherCase changes the case of the last ASCII letter in a path. It is empty if there is none.
func inOtherCase(path string) string {
	i := strings.LastIndexFunc(path, func(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) })
	if i < 0 {
		return ""
	}
	return path[:i] + string(rune(path[i]^('a'-'A'))) + path[i+1:]
}

// spell writes each name in a path as the folder above it lists it.
func (t *mountTable) spell(path string) string {
	if path == "/" {
		return path
	}
	dir, name := t.spell(filepath.Dir(path)), filepath.Base(path)
	known, ok := t.listed.Load(dir)
	if !ok {
		known, _ = t.listed.LoadOrStore(dir, namesIn(dir))
	}
	names, _ := known.([]string)
	return filepath.Join(dir, spelledAmong(names, name))
}

// NameOnDisk is the name of a file or folder as the folder above it lists it.
func NameOnDisk(path string) string {
	return spelledAmong(namesIn(filepath.Dir(path)), filepath.Base(path))
}

// namesIn returns a folder's names in order, or none if it cannot be listed.
func namesIn(dir string) (names []string) {
	entries, _ := ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func spelledAmong(names []string, name string) string {
	if _, listed := slices.BinarySearch(names, name); listed {
		return name
	}
	folded := evidence.Folded(name)
	if i := slices.IndexFunc(names, func(other string) bool { return evidence.Folded(other) == folded }); i >= 0 {
		return names[i]
	}
	return name
}
