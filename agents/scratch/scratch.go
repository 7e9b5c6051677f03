// Package scratch owns temporary folders that must go however st ends, short of being killed.
package scratch

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

const (
	// patience is how long work that is told to stop may take before its folder goes all the same.
	patience = 2 * time.Second
	// ending is how long st is taken to be about to end once its folders are removed. It may survive a signal.
	ending = 5 * time.Second
)

var (
	mu sync.Mutex
	// folders has, for each folder, what stops the work in it.
	folders = map[string]func(){}
	// cleared is when all folders were last removed.
	cleared time.Time
	// signals is set from the first folder until a signal has come.
	signals chan os.Signal
)

// Make makes a temporary folder, and returns its absolute path. A signal that ends st removes it first.
func Make(prefix string) (string, error) { return add(prefix, func() {}) }

// With does work in a temporary folder, and then removes it. If st ends first, the context is cancelled
// and the work is waited for, as it could otherwise make the folder again.
func With(prefix string, work func(ctx context.Context, dir string) error) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan struct{})
	dir, err := add(prefix, func() {
		cancel()
		select {
		case <-done:
		case <-time.After(patience):
		}
	})
	if err != nil {
		return err
	}
	defer Remove(dir)
	defer close(done)
	return work(ctx, dir)
}

func add(prefix string, stop func()) (string, error) {
	mu.Lock()
	defer mu.Unlock()
	if time.Since(cleared) < ending {
		return "", errors.New("st has been told to stop")
	}
	if signals == nil {
		signals = make(chan os.Signal, 1)
		for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM} {
			if !signal.Ignored(s) {
				signal.Notify(signals, s)
			}
		}
		go removeOn(signals)
	}
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, prefix)
	if err == nil {
		folders[dir] = stop
	}
	return dir, err
}

// removeOn waits for a signal, removes the folders, and then lets the signal do what it would have done.
func removeOn(received chan os.Signal) {
	s := <-received
	mu.Lock()
	defer mu.Unlock()
	removeLeft()
	signal.Stop(received)
	signals = nil
	_ = syscall.Kill(os.Getpid(), s.(syscall.Signal)) // a process may always signal itself
}

// Remove removes a temporary folder with all that is in it.
func Remove(dir string) {
	mu.Lock()
	defer mu.Unlock()
	remove(dir)
}

// RemoveAll removes the folders that are left.
func RemoveAll() {
	mu.Lock()
	defer mu.Unlock()
	removeLeft()
}

func removeLeft() {
	for dir, stop := range folders {
		stop()
		remove(dir)
	}
	cleared = time.Now()
}

// remove tries again, as work that has not stopped yet may add a file meanwhile.
func remove(dir string) {
	for range 10 {
		if os.RemoveAll(dir) == nil {
			break
		}
	}
	delete(folders, dir)
}
