package edit

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

const (
	// lockTimeout is far more than an edit takes, so it passes only if the holder is suspended or hangs.
	lockTimeout  = 30 * time.Second
	pollInterval = 2 * time.Millisecond
	// agentLockLife is the age at which an agent's lock counts as left behind by a crash.
	agentLockLife = 10 * time.Second
	// attempts is how often an edit is tried on a file that another program keeps changing.
	attempts = 10
)

// ApplyFunc makes all of some changes or none.
type ApplyFunc func(changes ...FileChange) error

// WithLock runs edit while no other st changes these files. Edit should read them, plan, and
// apply the plan with the function that it is given; it must not wait for the user. Agents do
// not take the lock, so edit runs again if one of them changed a file before it was written.
func WithLock(files []string, edit func(apply ApplyFunc) error) error {
	targets := make([]string, len(files))
	for i, file := range files {
		targets[i] = target(file)
	}
	unlock, err := LockFolders(targets)
	if err != nil {
		return err
	}
	defer unlock()
	for range attempts {
		if err = edit(applyLocked); !errors.Is(err, ErrChanged) {
			break
		}
	}
	return err
}

// LockFolders keeps every other st from changing the folders that hold these paths.
//
// The lock is on the folders themselves, so it needs no file and does not depend on where the
// store is. For a folder that does not exist yet it is on the nearest one that does. All folders
// above get a shared lock, which makes a command wait for one that is still creating its folder.
func LockFolders(paths []string) (unlock func(), err error) {
	for {
		wanted := foldersToLock(paths)
		var held []*os.File
		unlock = func() {
			for _, folder := range held {
				_ = folder.Close()
			}
		}
		// Every command locks in the same order, so no two wait for each other.
		for _, dir := range slices.Sorted(maps.Keys(wanted)) {
			folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
			if err != nil {
				continue // a folder that can only be passed through, or one that has just been removed
			}
			held = append(held, folder)
			if err := lock(folder, wanted[dir]); err != nil {
				unlock()
				return nil, err
			}
		}
		// The command before this one may have created or removed a folder.
		if maps.Equal(wanted, foldersToLock(paths)) {
			return unlock, nil
		}
		unlock()
	}
}

// foldersToLock gives each existing folder above the paths its kind of lock.
func foldersToLock(paths []string) map[string]int {
	locks := map[string]int{}
	for _, path := range paths {
		path, _ = filepath.Abs(path) // st does not start without a current folder
		kind := syscall.LOCK_EX
		for dir := Resolve(filepath.Dir(path)); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Stat(dir); err == nil {
				if locks[dir] != syscall.LOCK_EX {
					locks[dir] = kind
				}
				kind = syscall.LOCK_SH
			}
		}
	}
	return locks
}

// lock waits for a lock, which lasts until the file is closed. On a file system that has no
// locks it does nothing, and the comparison before each write is the only guard.
func lock(file *os.File, kind int) error {
	deadline := time.Now().Add(lockTimeout)
	for errors.Is(syscall.Flock(int(file.Fd()), kind|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		if time.Now().After(deadline) {
			return fmt.Errorf("another program has kept %s locked for %s, so nothing was written; let it finish, and run the command again", file.Name(), lockTimeout)
		}
		time.Sleep(pollInterval)
	}
	return nil
}

// agentIsWriting reports whether an agent has read the file and is about to replace it, which
// would undo an edit made now. Claude Code keeps a folder FILE.lock for that time.
func agentIsWriting(path string) bool {
	info, err := os.Stat(path + ".lock")
	return err == nil && info.IsDir() && time.Since(info.ModTime()).Abs() < agentLockLife
}
