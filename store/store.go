// Package store owns st's archive: a bbolt file, and the spool in front of it.
//
// bbolt locks its file and several st processes run at once, so the file is open
// only for the length of one View or Update.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// Format is the version of the file's layout that this st writes.
const Format = 1

const (
	fileName    = "st.db"
	metaBucket  = "meta"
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
	// checked is set once its pages have been found fit to write to.
	checked atomic.Bool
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

// Tx is an open transaction. A store that does not exist yet reads as empty.
type Tx struct {
	tx *bbolt.Tx
}

// View runs a query. Do nothing slow inside it: writers wait.
func (s *Store) View(query func(*Tx) error) error {
	if _, err := os.Stat(s.Path()); errors.Is(err, fs.ErrNotExist) {
		return query(&Tx{})
	}
	return s.transact(true, query)
}

// Update commits a batch whole or not at all. Do nothing slow inside it: everyone waits.
func (s *Store) Update(batch func(*Tx) error) error {
	if err := s.create(); err != nil {
		return s.explain(err)
	}
	return s.transact(false, batch)
}

// create makes the file under another name and links it into place, so that no
// reader and no crash ever meets a half-made store.
func (s *Store) create() error {
	if _, err := os.Stat(s.Path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(s.Dir, fileName+".new*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	db, err := bbolt.Open(draft.Name(), 0o600, &bbolt.Options{OpenFile: func(string, int, os.FileMode) (*os.File, error) { return draft, nil }})
	if err != nil {
		return err
	}
	if err := db.Close(); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), s.Path()); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func (s *Store) transact(readOnly bool, do func(*Tx) error) (err error) {
	// bbolt meets a damaged page with a panic, and a truncated file with a fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var file *os.File
	defer func() {
		if cause := recover(); cause != nil {
			// If bbolt.Open did not return, its mapping would hold the lock even past the closing.
			_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
			_ = file.Close()
			err = s.explain(fmt.Errorf("%w (%v)", ErrDamaged, cause))
		}
	}()
	db, err := bbolt.Open(s.Path(), 0o600, &bbolt.Options{
		ReadOnly: readOnly, Timeout: lockTimeout, InitialMmapSize: mapSize,
		OpenFile: func(name string, flag int, mode os.FileMode) (*os.File, error) {
			opened, err := os.OpenFile(name, flag&^os.O_CREATE, mode)
			if err != nil {
				return nil, err
			}
			// bbolt would take an emptied file for a new one.
			if info, err := opened.Stat(); err == nil && info.Size() == 0 {
				_ = opened.Close()
				return nil, fmt.Errorf("%w (it is empty)", ErrDamaged)
			}
			file = opened
			return opened, nil
		},
	})
	if err != nil {
		if _, system := errors.AsType[syscall.Errno](err); !system && !errors.Is(err, bolterrors.ErrTimeout) && !errors.Is(err, ErrDamaged) {
			err = fmt.Errorf("%w (%w)", ErrDamaged, err)
		}
		return s.explain(err)
	}
	defer func() { _ = db.Close() }()
	if !isAt(file, s.Path()) {
		_ = db.Close()
		return s.transact(readOnly, do) // `st forget` replaced it while this one waited for the lock
	}
	db.AllocSize = 256 << 10
	run := db.Update
	if readOnly {
		run = db.View
	}
	return s.explain(run(func(tx *bbolt.Tx) error {
		if info, err := file.Stat(); err == nil && info.Size() < tx.Size() {
			return fmt.Errorf("%w (its end is missing)", ErrDamaged)
		}
		if !readOnly && !s.checked.Load() {
			if err := checkPages(tx); err != nil {
				return err
			}
			s.checked.Store(true)
		}
		if err := checkFormat(tx); err != nil {
			return err
		}
		return do(&Tx{tx})
	}))
}

func checkFormat(tx *bbolt.Tx) error {
	name, key := []byte(metaBucket), []byte("format")
	if meta := tx.Bucket(name); meta != nil {
		format, err := strconv.Atoi(string(meta.Get(key)))
		if err != nil {
			return fmt.Errorf("%w (it has no format version)", ErrDamaged)
		} else if format > Format {
			return fmt.Errorf("%w (format %d; this one reads up to %d)", ErrNewer, format, Format)
		}
		return nil
	}
	if first, _ := tx.Cursor().First(); first != nil {
		return fmt.Errorf("%w (it is not an st store)", ErrDamaged)
	}
	if !tx.Writable() {
		return nil
	}
	meta, err := tx.CreateBucket(name)
	if err != nil {
		return err
	}
	return meta.Put(key, []byte(strconv.Itoa(Format)))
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
