package edit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"example.com/st/agents/skillfile"
)

// ErrChanged says that a file is no longer what a change was planned from.
var ErrChanged = errors.New("changed after st read it, so nothing was written; run the command again")

// Apply makes all of the changes or none. A file keeps its mode, its owner and its links of
// both kinds. A change that came from Plan is planned again, from what the file holds by then.
func Apply(changes ...FileChange) error {
	changes = Pending(changes)
	return WithLock(Paths(changes), func(apply ApplyFunc) (err error) {
		for i, change := range changes {
			if change.rewrite != nil {
				if changes[i], err = Plan(change.Path, change.rewrite); err != nil {
					return err
				}
				changes[i].Mode = cmp.Or(change.Mode, changes[i].Mode)
			}
		}
		return apply(changes...)
	})
}

// Paths lists the files of the changes.
func Paths(changes []FileChange) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

func applyLocked(changes ...FileChange) error {
	changes = Pending(changes)
	for _, change := range changes {
		if err := change.check(); err != nil {
			return err
		}
	}
	for i, change := range changes {
		if err := change.write(); err != nil {
			for _, done := range slices.Backward(changes[:i]) {
				if done.reversed().write() != nil {
					// Not wrapped: with a part of the changes made, they must not be tried again.
					err = fmt.Errorf("%s (st had already changed %s, and could not take that back)", err.Error(), done.Path)
				}
			}
			return err
		}
	}
	return nil
}

func (c FileChange) reversed() FileChange {
	return FileChange{Path: c.Path, Before: c.After, After: c.Before, Creates: c.Removes, Removes: c.Creates, Mode: 0o600}
}

// check fails if the file cannot be written, or is not what the change was planned from.
func (c FileChange) check() error {
	for deadline := time.Now().Add(agentLockLife); agentIsWriting(c.Path) && time.Now().Before(deadline); {
		time.Sleep(pollInterval)
	}
	before, _ := os.Stat(c.Path) // reading reports the error
	raw, _, err := skillfile.ReadRegular(c.Path, maxSize)
	absent := skillfile.Absent(err)
	switch {
	case err != nil && !absent:
		return err
	// A rename would go through even where the file itself is protected.
	case !absent && unix.Access(c.Path, unix.W_OK) != nil:
		return fmt.Errorf("%s is read-only, so nothing was written; make it writable, or make the change by hand", c.Path)
	case c.Creates != absent || raw != c.Before || !absent && changedSince(c.Path, before) || agentIsWriting(c.Path):
		return fmt.Errorf("%s %w", c.Path, ErrChanged)
	}
	return nil
}

// changedSince notices a write during the time that it takes to read a large file.
func changedSince(path string, before fs.FileInfo) bool {
	now, err := os.Stat(path)
	return err != nil || !os.SameFile(before, now) || before.Size() != now.Size() || !before.ModTime().Equal(now.ModTime())
}

// target follows a link to the file itself, which need not exist. It gives up on a loop of links, which fails check.
func target(path string) string {
	const mostLinks = 255
	for range mostLinks {
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(link) {
			link = filepath.Join(dir, link)
		}
		path = link
	}
	return path
}

// missingFolder is the topmost folder that creating the file would create, if any.
func missingFolder(path string) (missing string) {
	for dir := filepath.Dir(target(path)); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); !os.IsNotExist(err) || dir == missing {
			return missing
		}
		missing = dir
	}
}
