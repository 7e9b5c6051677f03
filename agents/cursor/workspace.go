package cursor

import (
	"path/filepath"
	"strings"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
)

// A transcript does not say where its session worked. Its folder's name, the slug, is that path with dashes for the
// separators. That cannot be decoded, so st encodes the folders that it may stand for, and compares.

// slugOf keeps letters and digits, with one dash for all between them: what Cursor does with other marks is not known.
func slugOf(path string) string {
	return strings.Join(strings.FieldsFunc(path, func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}), "-")
}

// workspace returns the folder on disk that a slug stands for, or nothing unless there is exactly one.
func (a *Agent) workspace(slug string) string {
	known, ok := a.workspaces.Load(slug)
	if !ok {
		known = ""
		if found := foldersNamed("/", slug); len(found) == 1 {
			known = skillfile.RealPath(found[0])
		}
		a.workspaces.Store(slug, known)
	}
	dir, _ := known.(string)
	return dir
}

// foldersNamed lists the folders whose paths from dir have the slug. It enters only those that lead there.
func foldersNamed(dir, slug string) (found []string) {
	entries, _ := reach.ReadDir(dir) // what cannot be listed is found by the paths in the transcript
	for _, entry := range entries {
		name, path := slugOf(entry.Name()), filepath.Join(dir, entry.Name())
		if rest, leads := strings.CutPrefix(slug, name+"-"); leads {
			found = append(found, foldersNamed(path, rest)...)
		} else if name == slug && name != "" && disk.IsDir(path) {
			found = append(found, path)
		}
	}
	return found
}

// workspaceAbove returns the folder with the slug among a path and those above it, or nothing.
func workspaceAbove(path, slug string) string {
	for ; filepath.IsAbs(path) && path != "/"; path = filepath.Dir(path) {
		if slugOf(path) == slug {
			return path
		}
	}
	return ""
}
