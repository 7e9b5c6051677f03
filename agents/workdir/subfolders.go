package workdir

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
)

// A checkout can be huge, so a search stops after so many folders, nearest first.
const foldersHere, foldersElsewhere = 3000, 40

// FoldersWith lists, for each place, the folders of its checkout that have an entry of one of the names. The first
// place is the current one. It searches no folder that holds the user's home.
func FoldersWith(places []Place, home string, names ...string) [][]string {
	dirs := make([][]string, len(places))
	parallel.For(len(places), func(i int) {
		limit := foldersElsewhere
		if i == 0 {
			limit = foldersHere
		}
		if top := cmp.Or(places[i].Worktree, places[i].Dir); !evidence.Within(home, top) {
			dirs[i] = foldersWith(top, limit, names)
		}
	})
	return dirs
}

// foldersWith leaves out other checkouts, and the folders of dependencies and builds.
func foldersWith(top string, limit int, names []string) (found []string) {
	queue := []string{top}
	var listed [][]os.DirEntry
	for i := 0; i < limit && i < len(queue); i++ {
		if i == len(listed) {
			listed = append(listed, make([][]os.DirEntry, min(len(queue), limit)-i)...)
			parallel.For(len(listed)-i, func(n int) {
				listed[i+n], _ = reach.ReadDir(queue[i+n]) // what cannot be listed, an agent cannot read under
			})
		}
		entries := listed[i]
		if i > 0 && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".git" }) {
			continue
		}
		for _, entry := range entries {
			switch name := entry.Name(); {
			case slices.Contains(names, name):
				found = append(found, queue[i])
			case !entry.IsDir(), name[0] == '.', name == "node_modules", name == "vendor", name == "target", name == "__pycache__", name == "venv":
			default:
				queue = append(queue, filepath.Join(queue[i], name))
			}
		}
	}
	return slices.Compact(found)
}
