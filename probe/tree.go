package probe

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxFolders leaves most of the user's inotify watches to the agent and the editor.
const maxFolders = 8000

// Reachable reports whether a path can be touched without hanging. The program sets it once, at its start.
var Reachable = func(string) bool { return true }

// tree maps where files really are, which is how a probe meets them, to their paths below the roots.
type tree struct {
	skip func(name string) bool
	gap  func(text string)
	// shown has each folder, and each file that a link leads to.
	shown map[string]string
	full  bool
}

func newTree(skip func(string) bool, gap func(string)) *tree {
	return &tree{skip: skip, gap: gap, shown: map[string]string{}}
}

// grow adds the roots and all below them, the shallowest first, and returns the real
// paths that are new. It follows links, and meets no folder twice.
func (t *tree) grow(roots ...string) (added []string) {
	var folders []string
	add := func(target, shown string, folder bool) {
		if _, known := t.shown[target]; known || t.full {
			return
		}
		if len(t.shown) == maxFolders {
			t.full = true
			t.gap(fmt.Sprintf("The skills have more than %d folders, and the probe leaves out the deepest.", maxFolders))
			return
		}
		t.shown[target], added = shown, append(added, target)
		if folder {
			folders = append(folders, target)
		}
	}
	follow := func(link, shown string) {
		if !Reachable(link) {
			return
		}
		target, err := filepath.EvalSymlinks(link)
		if info, statErr := os.Stat(target); err == nil && statErr == nil && (info.IsDir() || info.Mode().IsRegular()) {
			add(target, shown, info.IsDir())
		}
	}
	for _, root := range roots {
		follow(root, root)
	}
	for len(folders) > 0 {
		folder := folders[0]
		folders = folders[1:]
		entries, _ := os.ReadDir(folder) // the agent cannot list it either
		for _, entry := range entries {
			if link := entry.Type()&fs.ModeSymlink != 0; (link || entry.IsDir()) && !t.skip(entry.Name()) {
				at, shown := filepath.Join(folder, entry.Name()), filepath.Join(t.shown[folder], entry.Name())
				if link {
					follow(at, shown)
				} else if Reachable(at) {
					add(at, shown, true)
				}
			}
		}
	}
	return added
}

// show returns the path below the roots of what is really at a path.
func (t *tree) show(target string) (string, bool) {
	if shown, ok := t.shown[target]; ok {
		return shown, true
	}
	folder, ok := t.shown[filepath.Dir(target)]
	return filepath.Join(folder, filepath.Base(target)), ok
}
