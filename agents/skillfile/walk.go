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
	w.folder(w.root, target, 0, NoFault, viewOf(w.root))
	return w.found
}

type walker struct {
	root, realRoot string

	layout  Layout
	onError func(string, error)
	entered map[string]bool
	found   []Found
}

// folderView asks the system about a folder, each question at most once.
type folderView struct {
	list func() ([]fs.DirEntry, error)
	// stamp is that of its SKILL.md.
	stamp func() (Stamp, error)
}

func viewOf(dir string) folderView {
	return folderView{
		list:  sync.OnceValues(func() ([]fs.DirEntry, error) { return os.ReadDir(dir) }),
		stamp: sync.OnceValues(func() (Stamp, error) { return StampOf(join(dir, evidence.SkillFile)) }),
	}
}

// manyFolders is the number of entries from which it pays to ask about them on all processors.
const manyFolders = 64

// views returns a view of each entry of a folder. If there are many, it asks now what the walk is going to need.
func (w *walker) views(dir string, entries []fs.DirEntry) []folderView {
	views := make([]folderView, len(entries))
	for i, entry := range entries {
		views[i] = viewOf(join(dir, entry.Name()))
	}
	if len(entries) >= manyFolders {
		parallel.For(len(entries), func(i int) {
			if !entries[i].IsDir() || reach.Check(join(dir, entries[i].Name())) != nil {
				return
			}
			// The views keep the answers, errors included.
			if _, _ = views[i].stamp(); w.layout.IntoSkills || w.layout.ExactName {
				_, _ = views[i].list()
			}
		})
	}
	return views
}

func (w *walker) folder(dir, target string, depth int, fault Fault, view folderView) {
	if depth > w.layout.Depth && fault == NoFault {
		fault = TooDeep
	}
	isSkill := (depth > 0 || w.layout.AtRoot) && (!w.layout.ExactName || !lacksSkillFile(view.list())) && w.stamped(dir, target, evidence.SkillFile, depth, fault, view.stamp)
	if isSkill && depth > 0 && (!w.layout.IntoSkills || fault != NoFault) || w.entered[target] && !w.isOriginal(dir, target) {
		return
	}
	w.entered[target] = true
	entries, err := view.list()
	if err != nil {
		w.onError(dir, err)
	}
	views := w.views(dir, entries)
	for i, entry := range entries {
		name := entry.Name()
		switch {
		case entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && !strings.HasSuffix(name, ".md"):
			w.child(dir, target, entry, depth+1, fault, views[i])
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

func (w *walker) child(dir, target string, entry fs.DirEntry, depth int, fault Fault, view folderView) {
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
	w.folder(dir, target, depth, fault, view)
}

// skill adds the named file of a folder, if it is there.
func (w *walker) skill(dir, target, name string, depth int, fault Fault) {
	w.stamped(dir, target, name, depth, fault, func() (Stamp, error) { return StampOf(join(dir, name)) })
}

// stamped is skill with the function that gives the file's stamp. It reports whether the file is there.
func (w *walker) stamped(dir, target, name string, depth int, fault Fault, stamp func() (Stamp, error)) bool {
	found := Found{Path: join(dir, name), Depth: depth, Fault: fault}
	if reach.Check(dir) != nil {
		return false
	}
	var err error
	if found.Stamp, err = stamp(); err != nil || found.Stamp.Folder {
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
