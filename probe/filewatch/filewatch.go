// Package filewatch tells a live view when files have changed, at little or no cost while none do.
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
	// longestSilence bounds how late a change shows that polling does not see.
	longestSilence = time.Minute
)

// Watcher signals on C when something in one of its folders was written, made or removed.
type Watcher struct {
	C <-chan struct{}

	events chan notify.EventInfo
	poll   *time.Ticker
	quit   chan struct{}

	mu      sync.Mutex
	watched map[string]bool
	polling bool
	poller  poller
}

// New starts a watcher of no folder. Where it has to poll, it leaves out the paths that mayPoll refuses.
func New(mayPoll func(path string) bool) *Watcher {
	signal := make(chan struct{}, 1)
	w := &Watcher{
		C: signal, events: make(chan notify.EventInfo, 256), poll: time.NewTicker(interval), quit: make(chan struct{}),
		watched: map[string]bool{}, poller: poller{may: mayPoll, known: map[string]bool{}, told: time.Now()},
		// Without cgo, watching a folder on macOS takes a descriptor for every file in it.
		polling: runtime.GOOS != "linux",
	}
	if !w.polling {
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
		if !w.watched[dir] && !w.polling {
			err := notify.Watch(dir, w.events, notify.All)
			w.watched[dir] = err == nil
			if w.polling = err != nil && !os.IsNotExist(err); w.polling {
				w.poll.Reset(interval) // out of watches
			}
		}
		if !w.watched[dir] && w.polling {
			w.poller.add(dir)
		}
	}
}

// AddPolled watches further files and folders, but only where that takes none of the system's watches.
func (w *Watcher) AddPolled(paths ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for i := 0; i < len(paths) && w.polling; i++ {
		w.poller.add(paths[i])
	}
}

func (w *Watcher) pollFindsChange(now time.Time) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.poller.missed = w.poller.missed || now.Sub(w.poller.told) > longestSilence
	return w.poller.round(now)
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
		case now := <-w.poll.C:
			if w.pollFindsChange(now) {
				due = time.After(0)
			}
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
