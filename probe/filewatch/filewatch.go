// Package filewatch tells a live view when files have changed, at no cost while none do.
package filewatch

import (
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/rjeczalik/notify"
)

const (
	// settle gathers a burst of writes into one signal.
	settle = 150 * time.Millisecond
	// interval is how often to look where the system cannot tell.
	interval = 800 * time.Millisecond
)

// Watcher signals on C when something in one of its folders was written, made or removed.
type Watcher struct {
	C <-chan struct{}

	events chan notify.EventInfo
	poll   *time.Ticker
	quit   chan struct{}

	mu      sync.Mutex
	watched map[string]bool
}

// New starts a watcher of no folder.
func New() *Watcher {
	signal := make(chan struct{}, 1)
	w := &Watcher{
		C: signal, events: make(chan notify.EventInfo, 256), poll: time.NewTicker(interval),
		quit: make(chan struct{}), watched: map[string]bool{},
	}
	// Without cgo, watching a folder on macOS takes a descriptor for every file in it.
	if runtime.GOOS == "linux" {
		w.poll.Stop()
	}
	go w.run(signal)
	return w
}

// Add watches folders, but not those below them, unless they are made later.
func (w *Watcher) Add(dirs ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, dir := range dirs {
		if w.watched[dir] || runtime.GOOS != "linux" {
			continue
		}
		err := notify.Watch(dir, w.events, notify.All)
		w.watched[dir] = !os.IsNotExist(err)
		if err != nil && w.watched[dir] {
			w.poll.Reset(interval) // out of watches
		}
	}
}

func (w *Watcher) run(signal chan<- struct{}) {
	var due <-chan time.Time
	for {
		select {
		case <-w.quit:
			return
		case event := <-w.events:
			if info, err := os.Lstat(event.Path()); event.Event() == notify.Create && err == nil && info.IsDir() {
				w.Add(event.Path())
			}
			if due == nil {
				due = time.After(settle)
			}
		case <-w.poll.C:
			due = time.After(0)
		case <-due:
			due = nil
			select {
			case signal <- struct{}{}:
			default: // one is waiting already
			}
		}
	}
}

// Close stops the watcher.
func (w *Watcher) Close() {
	notify.Stop(w.events)
	w.poll.Stop()
	close(w.quit)
}
