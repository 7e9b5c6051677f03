package skillfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
)

// Layout is where below a root an agent finds skills.
type Layout struct {
	// Depth is how many folders down a SKILL.md may lie.
	Depth int
	// AtRoot is set if a SKILL.md in the root itself counts.
	AtRoot bool
	// IntoSkills is set if it looks for further skills inside a skill's folder.
	IntoSkills bool
	// Hidden is set if it looks into folders whose names start with a dot.
	Hidden bool
	// ExactName is set if it picks SKILL.md from a folder's list, and so misses skill.md even on a disk that ignores case.
	ExactName bool
	// Originals is set if a folder is searched where it lies, even after a link has led there.
	Originals bool
	// Skip names folders that it never enters.
	Skip []string
}

// Fault is how a file misses a layout.
type Fault int

// The faults.
const (
	NoFault Fault = iota
	WrongCase
	TooDeep
	Hidden
	// Loose is a Markdown file directly in the root, which may or may not be meant as a skill.
	Loose
	Dangling
)

// Found is a file that is, or was meant to be, a skill.
type Found struct {
	Path string
	// RealPath has symbolic links resolved; empty if that is not yet known.
	RealPath string
	Depth    int
	Fault    Fault
	// Stamp is zero if it is not yet known.
	Stamp Stamp
}

// beyond is how much deeper than the agent Walk looks, for the skills that it misses.
const beyond = 3

// Walk lists the skills below root by name, with those that miss the layout. It
// follows symbolic links and is safe from loops; two links to one skill give it twice.
func Walk(root string, layout Layout, onError func(path string, err error)) []Found {
	target, err := reach.EvalSymlinks(root)
	if err != nil {
		onError(root, err)
		return nil
	}
	w := walker{root: filepath.Clean(root), realRoot: target, layout: layout, onError: onError, entered: map[string]bool{}}
	w.folder(w.root, target, 0, NoFault, listOnce(w.root))
	return w.found
}

type walker struct {
	root, realRoot string

	layout  Layout
	onError func(string, error)
	entered map[string]bool
	found   []Found
}

// listing returns a folder's entries, which it reads at most once.
type listing func() ([]fs.DirEntry, error)

func listOnce(dir string) listing {
	return sync.OnceValues(func() ([]fs.DirEntry, error) { return os.ReadDir(dir) })
}

// manyFolders is the number of entries from which it pays to list them on all processors.
const manyFolders = 64

// listChildren returns a listing for each entry of a folder. If the walk is going to need many of them, they are read now.
func (w *walker) listChildren(dir string, entries []fs.DirEntry) []listing {
	lists := make([]listing, len(entries))
	for i, entry := range entries {
		lists[i] = listOnce(join(dir, entry.Name()))
	}
	if len(entries) >= manyFolders && (w.layout.IntoSkills || w.layout.ExactName) {
		parallel.For(len(entries), func(i int) {
			if entries[i].IsDir() && reach.Check(join(dir, entries[i].Name())) == nil {
				_, _ = lists[i]() // the walk reports the error
			}
		})
	}
	return lists
}

func (w *walker) folder(dir, target string, depth int, fault Fault, list listing) {
	if depth > w.layout.Depth && fault == NoFault {
		fault = TooDeep
	}
	isSkill := (depth > 0 || w.layout.AtRoot) && (!w.layout.ExactName || !lacksSkillFile(list())) && w.skill(dir, target, evidence.SkillFile, depth, fault)
	if isSkill && depth > 0 && (!w.layout.IntoSkills || fault != NoFault) || w.entered[target] && !w.isOriginal(dir, target) {
		return
	}
	w.entered[target] = true
	entries, err := list()
	if err != nil {
		w.onError(dir, err)
	}
	lists := w.listChildren(dir, entries)
	for i, entry := range entries {
		name := entry.Name()
		switch {
		case entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && !strings.HasSuffix(name, ".md"):
			w.child(dir, target, entry, depth+1, fault, lists[i])
		case isSkill && name == evidence.SkillFile:
		case depth == 0 && strings.HasSuffix(name, ".md"):
			w.skill(dir, target, name, depth, Loose)
		case !isSkill && strings.EqualFold(name, evidence.SkillFile):
			w.skill(dir, target, name, depth, WrongCase)
		}
	}
}

// isOriginal reports whether the layout wants originals, and no link leads from the root to a folder.
func (w *walker) isOriginal(dir, target string) bool {
	return w.layout.Originals && target == filepath.Join(w.realRoot, dir[len(w.root):])
}

func lacksSkillFile(entries []fs.DirEntry, err error) bool {
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == evidence.SkillFile })
}

func (w *walker) child(dir, target string, entry fs.DirEntry, depth int, fault Fault, list listing) {
	name := entry.Name()
	if name[0] == '.' && !w.layout.Hidden {
		// One level down a hidden folder may be a misnamed skill; below that it is put away on purpose.
		if depth == 1 {
			w.skill(filepath.Join(dir, name), "", evidence.SkillFile, depth, Hidden)
		}
		return
	}
	if depth > w.layout.Depth+beyond || name == ".git" || slices.Contains(w.layout.Skip, name) || name == "node_modules" && depth > w.layout.Depth {
		return
	}
	dir, target = join(dir, name), join(target, name)
	if reach.Check(dir) != nil {
		// It is taken for a skill, whose reading then says what is wrong.
		if depth == 1 {
			w.found = append(w.found, Found{Path: filepath.Join(dir, evidence.SkillFile), Depth: depth, Fault: fault})
		}
		return
	}
	if !entry.IsDir() {
		info, err := os.Stat(dir)
		if err != nil && depth == 1 {
			w.found = append(w.found, Found{Path: filepath.Join(dir, evidence.SkillFile), Depth: depth, Fault: Dangling})
		}
		if err != nil || !info.IsDir() {
			return
		}
		target = RealPath(dir)
	}
	w.folder(dir, target, depth, fault, list)
}

// skill adds the named file of a folder, if it is there.
func (w *walker) skill(dir, target, name string, depth int, fault Fault) bool {
	found := Found{Path: join(dir, name), Depth: depth, Fault: fault}
	if reach.Check(dir) != nil {
		return false
	}
	var err error
	if found.Stamp, err = StampOf(found.Path); err != nil || found.Stamp.Folder {
		return false
	}
	if !found.Stamp.Linked && target != "" {
		found.RealPath = join(target, name)
	} else if found.RealPath, err = reach.EvalSymlinks(found.Path); err != nil && !errors.Is(err, reach.ErrNoAnswer) && fault != Loose {
		found.Fault = Dangling
	}
	w.found = append(w.found, found)
	return true
}

// join is filepath.Join for a clean path, which need not be cleaned again for each of thousands of skills.
func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }
