package edit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"example.com/st/agents/skillfile"
)

// errStale says that a file is no longer what a change was planned from.
var errStale = errors.New("changed after st read it, so nothing was written; run the command again")

// Apply makes all of the changes or none. Each file is replaced atomically, behind any
// symbolic link, and keeps its mode and owner.
func Apply(changes ...Change) error {
	changes = Pending(changes)
	for _, change := range changes {
		if err := change.check(); err != nil {
			return err
		}
	}
	for i, change := range changes {
		// Checked again, because two paths can lead to one file.
		err := change.check()
		if err == nil {
			err = change.write()
		}
		if err != nil {
			for _, done := range slices.Backward(changes[:i]) {
				err = errors.Join(err, done.reversed().write())
			}
			return err
		}
	}
	return nil
}

func (c Change) reversed() Change {
	return Change{Path: c.Path, Before: c.After, After: c.Before, Creates: c.Removes, Removes: c.Creates, Mode: 0o600}
}

func (c Change) check() error {
	raw, _, err := skillfile.ReadRegular(c.Path, maxSize)
	absent := skillfile.Absent(err)
	switch {
	case err != nil && !absent:
		return err
	case c.Creates && !absent:
		return fmt.Errorf("%s exists, and st overwrites nothing that it has not read", c.Path)
	case c.Creates != absent || raw != c.Before:
		return fmt.Errorf("%s %w", c.Path, errStale)
	// A rename would go through even where the file itself is protected.
	case !absent && unix.Access(c.Path, unix.W_OK) != nil:
		return fmt.Errorf("%s is read-only, so nothing was written; make it writable, or make the change by hand", c.Path)
	}
	return nil
}

func (c Change) write() error {
	path := target(c.Path)
	if c.Removes {
		err := os.Remove(path)
		pruneAbove(path, c.prune)
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := c.replace(path); err != nil {
		return fmt.Errorf("writing %s: %w", c.Path, err)
	}
	return nil
}

func (c Change) replace(path string) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(c.Mode), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if info, err := os.Stat(path); err == nil {
		if owner, ok := info.Sys().(*syscall.Stat_t); ok {
			_ = file.Chown(int(owner.Uid), int(owner.Gid)) // matters under sudo, where it is also allowed
		}
	}
	if _, err := file.WriteString(c.After); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// target follows a link to the file itself, which need not exist. A loop of links fails check first.
func target(path string) string {
	for {
		link, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(link) {
			link = filepath.Join(dir, link)
		}
		path = link
	}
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
