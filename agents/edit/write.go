package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
)

// write makes one change, unless the file is no longer what the change was planned from.
func (c FileChange) write() error {
	path := target(c.Path)
	if c.Removes {
		if err := c.check(); err != nil {
			return err
		}
		err := os.Remove(path)
		pruneAbove(path, c.prune)
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if hardLinked(path) {
		return c.overwrite(path)
	}
	return c.replace(path)
}

func hardLinked(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && stat.Nlink > 1
}

// replace renames a new file over the old one.
func (c FileChange) replace(path string) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(c.Mode), renameio.WithExistingPermissions())
	if err != nil {
		return c.failed(err)
	}
	defer func() { _ = file.Cleanup() }()
	var old syscall.Stat_t
	if syscall.Stat(path, &old) == nil && errors.Is(file.Chown(int(old.Uid), int(old.Gid)), fs.ErrPermission) {
		return c.overwrite(path) // the only way to keep an owner or group that is not the user's
	}
	if _, err := file.WriteString(c.After); err != nil {
		return c.failed(err)
	}
	// Syncing is slow, so the last look at the old file comes after it, right before the rename.
	if err := file.Sync(); err != nil {
		return c.failed(err)
	}
	if err := c.check(); err != nil {
		return err
	}
	return c.failed(os.Rename(file.Name(), path))
}

// overwrite writes into the file itself, which keeps its other names and its owner. Empty lines
// make up the difference in length, so that the file is valid before and after each step, and a
// full disk fails before any of the old text is lost.
func (c FileChange) overwrite(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return c.failed(err)
	}
	defer func() { _ = file.Close() }()
	// Another st may reach the file by a name in a folder that this one has not locked.
	if err := lock(file, syscall.LOCK_EX); err != nil {
		return err
	}
	if err := c.check(); err != nil {
		return err
	}
	padding := func(text string) string { return strings.Repeat("\n", max(len(c.Before), len(c.After))-len(text)) }
	if _, err := file.WriteAt([]byte(padding(c.Before)), int64(len(c.Before))); err != nil {
		return c.failed(errors.Join(err, file.Truncate(int64(len(c.Before)))))
	}
	if _, err := file.WriteAt([]byte(c.After+padding(c.After)), 0); err != nil {
		return c.failed(err)
	}
	if len(c.After) < len(c.Before) {
		err = file.Truncate(int64(len(c.After)))
	}
	return c.failed(errors.Join(err, file.Sync()))
}

// failed names the file in an error, if there is one.
func (c FileChange) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing %s: %w", c.Path, err)
}
