// Package store owns st's archive: a bbolt file, and the spool in front of it.
//
// bbolt locks its file and several st processes run at once, so the file is open
// only for the length of one query or batch.
package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	bolterrors "go.etcd.io/bbolt/errors"
)

// Format is the version of the file's layout that this st writes.
const Format = 2

const (
	fileName    = "st.db"
	lockTimeout = 30 * time.Second
	// mapSize is address space only. A commit that outgrows the map first copies all that it holds.
	mapSize = 64 << 20
)

// ErrDamaged and ErrNewer are the reasons for refusing a store. Its file is left as it is.
var (
	ErrDamaged = errors.New("is damaged")
	ErrNewer   = errors.New("was written by a newer st")
)

// Store is the archive in one folder.
type Store struct {
	Dir string
	// Identify is called for each log when the store is migrated.
	Identify Identify

	// unwritable is set once the file could not be inspected for want of writing to it.
	unwritable atomic.Bool
	// stamp is the last one noted, for when the disk has no room for it.
	stamp atomic.Pointer[[]byte]
	met   atomic.Int64
	mu    sync.Mutex
	// damage describes the damaged values that have been met.
	damage []string
}

// Locate returns the user's store, which need not exist yet.
func Locate(home string, getenv func(string) string) *Store {
	dir := filepath.Join(home, ".local", "share", "st")
	if own := getenv("ST_HOME"); own != "" {
		dir, _ = filepath.Abs(own)
	} else if data := getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		dir = filepath.Join(data, "st")
	}
	return &Store{Dir: dir}
}

// Path is the bbolt file.
func (s *Store) Path() string { return filepath.Join(s.Dir, fileName) }

// Origin returns the random id of this installation. It is empty while the store cannot be written.
func (s *Store) Origin() string {
	if origin, err := s.origin(); err == nil {
		return origin
	}
	return ""
}

func (s *Store) origin() (origin string, err error) {
	if err = s.view(func(tx *transaction) { origin = installation.value(tx, originKey) }); err == nil && origin == "" {
		err = s.update(func(tx *transaction) { origin = originIn(tx) })
	}
	return origin, err
}

const installation table[string] = "installation"

const originKey = "origin"

// originIn returns the installation's id, and makes one if there is none.
func originIn(tx *transaction) string {
	if !installation.has(tx, originKey) {
		installation.put(tx, originKey, new(strings.ToLower(rand.Text()[:16])))
	}
	return installation.value(tx, originKey)
}

// explain adds the way out to an error of the store. Other errors pass unchanged.
func (s *Store) explain(err error) error {
	const elsewhere = "set ST_HOME to another folder"
	switch {
	case errors.Is(err, ErrDamaged):
		return fmt.Errorf("the store %s %w; st has left it as it is: restore it from a backup, or move it away to start again from the logs that remain", s.Path(), err)
	case errors.Is(err, ErrNewer):
		return fmt.Errorf("the store %s %w; upgrade st, or %s", s.Path(), err, elsewhere)
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("the store %s has been locked for %v; end the st process that holds it: %w", s.Path(), lockTimeout, err)
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("the disk that holds %s is full; free some space, or %s: %w", s.Dir, elsewhere, err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("the store in %s is read-only or out of reach; check its permissions, or %s: %w", s.Dir, elsewhere, err)
	}
	return err
}

// isAt reports whether an open file is still the one at path.
func isAt(file *os.File, path string) bool {
	held, heldErr := file.Stat()
	named, namedErr := os.Stat(path)
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}
