package edit

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"example.com/st/agents/reach"
	"example.com/st/evidence"
)

// Link is a symbolic link that st makes to a folder.
type Link struct {
	Path, Target string
	// Made is the topmost folder that had to be made for it, if any.
	Made string
}

// PlanLink plans a link to a real folder. It is relative if both ends lie within project,
// so that it survives a move or a clone.
func PlanLink(path, folder, project string) Link {
	link := Link{Path: path, Target: folder, Made: missingFolder(path)}
	if from := Resolve(filepath.Dir(path)); evidence.Within(from, project) && evidence.Within(folder, project) {
		link.Target, _ = filepath.Rel(from, folder) // both are absolute
	}
	return link
}

// Exists reports whether the path is a link to the target.
func (l Link) Exists() bool {
	target, err := os.Readlink(l.Path)
	return err == nil && l.absolute(target) == l.absolute(l.Target)
}

func (l Link) absolute(target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(Resolve(filepath.Dir(l.Path)), target)
}

// Make makes the link. It fails if anything is at its path.
func (l Link) Make() error {
	if err := os.MkdirAll(filepath.Dir(l.Path), 0o777); err != nil {
		return err
	}
	return os.Symlink(l.Target, l.Path)
}

// Remove removes the link, and the folders made for it if they are then empty. It removes
// nothing but a link that still leads to its target.
func (l Link) Remove() error {
	if _, err := os.Lstat(l.Path); os.IsNotExist(err) {
		return nil
	}
	if !l.Exists() {
		return fmt.Errorf("%s %w", l.Path, ErrChanged)
	}
	err := os.Remove(l.Path)
	pruneAbove(l.Path, l.Made)
	return err
}

func pruneAbove(path, top string) {
	for dir := filepath.Dir(path); evidence.Within(dir, top) && unix.Rmdir(dir) == nil; {
		dir = filepath.Dir(dir)
	}
}

// LinksIn lists the symbolic links in a folder, with absolute targets.
func LinksIn(folder string) (links []Link) {
	entries, _ := os.ReadDir(folder) // most such folders do not exist
	for _, entry := range entries {
		link := Link{Path: filepath.Join(folder, entry.Name())}
		if target, err := os.Readlink(link.Path); err == nil {
			link.Target = link.absolute(target)
			links = append(links, link)
		}
	}
	return links
}

// Resolve follows the symbolic links in as much of an absolute path as exists.
func Resolve(path string) string {
	if resolved, err := reach.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(Resolve(filepath.Dir(path)), filepath.Base(path))
}
