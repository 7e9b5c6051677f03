package store

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/cespare/xxhash/v2"
	"github.com/google/renameio/v2"
)

// CacheDir is the folder for what st can work out again at any time. `st forget` removes it.
func (s *Store) CacheDir() string { return filepath.Join(s.Dir, "memo") }

// Memo returns the answer that is remembered under key, or else works it out and, unless it
// is empty, remembers it. It does not open the archive, so it never waits for another st.
func (s *Store) Memo(key string, work func() string) string {
	path := filepath.Join(s.CacheDir(), fmt.Sprintf("%016x", xxhash.Sum64String(key)))
	if known, err := os.ReadFile(path); err == nil {
		return string(known)
	}
	answer := work()
	if answer != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = renameio.WriteFile(path, []byte(answer), 0o600) // at worst it is worked out again
	}
	return answer
}

// Lock takes one of the store's named locks, which holds until the file is closed in
// every process that has it. Without wait, it fails if the lock is taken.
func (s *Store) Lock(name string, wait bool) (*os.File, error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, s.explain(err)
	}
	how := syscall.LOCK_EX
	if !wait {
		how |= syscall.LOCK_NB
	}
	return openLocked(filepath.Join(s.Dir, name+".lock"), os.O_RDONLY|os.O_CREATE, how)
}
