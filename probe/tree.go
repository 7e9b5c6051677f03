package probe

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxFolders leaves most of the user's inotify watches to the agent and the editor.
const maxFolders = 8000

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
	add := func(real, shown string, folder bool) {
		if _, known := t.shown[real]; known || t.full {
			return
		}
		if t.full = len(t.shown) == maxFolders; t.full {
			t.gap(fmt.Sprintf("The skills have more than %d folders, and the probe leaves out the deepest.", maxFolders))
			return
		}
		t.shown[real], added = shown, append(added, real)
		if folder {
			folders = append(folders, real)
		}
	}
	follow := func(link, shown string) {
		real, err := filepath.EvalSymlinks(link)
		if info, statErr := os.Stat(real); err == nil && statErr == nil && (info.IsDir() || info.Mode().IsRegular()) {
			add(real, shown, info.IsDir())
		}
	}
	for _, root := range roots {
		follow(root, root)
	}
	for i := 0; i < len(folders); i++ {
		entries, _ := os.ReadDir(folders[i]) // the agent cannot list it either
		for _, entry := range entries {
			if link := entry.Type()&fs.ModeSymlink != 0; (link || entry.IsDir()) && !t.skip(entry.Name()) {
				at, shown := filepath.Join(folders[i], entry.Name()), filepath.Join(t.shown[folders[i]], entry.Name())
				if link {
					follow(at, shown)
				} else {
					add(at, shown, true)
				}
			}
		}
	}
	return added
}

// show returns the path below the roots of what is really at a path.
func (t *tree) show(real string) (string, bool) {
	if shown, ok := t.shown[real]; ok {
		return shown, true
	}
	folder, ok := t.shown[filepath.Dir(real)]
	return filepath.Join(folder, filepath.Base(real)), ok
}
