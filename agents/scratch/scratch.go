// Package scratch owns temporary folders that must go however st ends, short of being killed.
package scratch

import (
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
)

var (
	mu      sync.Mutex
	folders = map[string]bool{}
	// signals is set from the first folder until a signal has come.
	signals chan os.Signal
)

// Make makes a temporary folder, and returns its absolute path. A signal that ends st removes it first.
func Make(prefix string) (string, error) {
	mu.Lock()
	defer mu.Unlock()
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
		folders[dir] = true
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
	for dir := range folders {
		remove(dir)
	}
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
