package probe

import (
	"fmt"
	"sync"
	"time"

	"example.com/st/evidence/runs"
)

// The back ends of the file probe.
const (
	Inotify = "inotify"
	FSUsage = "fs_usage"
)

// Watch is what a probe is to watch, and where it reports.
type Watch struct {
	// Roots are folders of skills; those that do not exist are left out.
	Roots []string
	// Skip tells the folders below them to leave out, by name.
	Skip func(name string) bool
	// Dir is where the agent starts, and Scratch a folder for the probe's own use.
	Dir, Scratch string
	// Report gets events in batches, one call at a time.
	Report func(events ...runs.Event)
}

// Start watches with a back end until stop is called, which reports what is still on its way.
// Read the roots before it, not after: the probe cannot tell st's reads from the agent's.
func (w *Watch) Start(backEnd string) (stop func(), err error) {
	start := w.inotify
	if backEnd == FSUsage {
		start = w.fsUsage
	}
	reads := &throttle{report: w.Report, files: map[string]*pending{}}
	end, err := start(newTree(w.Skip, reads.gap), reads)
	if err != nil {
		return nil, err
	}
	return func() {
		end()
		reads.flush(true)
	}, nil
}

const (
	// A file is read in pieces, and those within onceGap are one event.
	onceGap = 10 * time.Millisecond
	// Past busyReads events in a period, each file gets one more at most, and its other reads are only counted.
	period, busyReads = 10 * time.Second, 5000
	// stormReads is the length of the kernel's queue. With that many in a period, it may have overflowed unseen.
	stormReads = 16384
	flushDelay = 100 * time.Millisecond
)

// throttle batches reads, and keeps a storm of them from filling the spool.
type throttle struct {
	report func(...runs.Event)

	mu          sync.Mutex
	files       map[string]*pending
	batch       []runs.Event
	periodStart time.Time
	seen, kept  int
	stormed     bool
}

// pending is the last event for a file, and the reads since that were only counted.
type pending struct {
	event   runs.Event
	counted int64
}

func (t *throttle) add(event runs.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	event.Source = runs.FromProbe
	if event.Time.Sub(t.periodStart) > period {
		t.periodStart, t.seen, t.kept = event.Time, 0, 0
	}
	t.seen++
	if t.seen == stormReads && !t.stormed {
		t.stormed = true
		t.queue(gapEvent(fmt.Sprintf("A storm of more than %d reads hit the skills' folders, so the probe may have missed some.", stormReads)))
	}
	last := t.files[event.File]
	if last == nil {
		last = &pending{}
		t.files[event.File] = last
	} else if event.Time.Sub(last.event.Time) < onceGap || t.kept > busyReads && !last.event.Time.Before(t.periodStart) {
		last.counted++
		return
	}
	t.kept++
	last.event = event
	t.queue(event)
}

func gapEvent(text string) runs.Event {
	return runs.Event{Time: time.Now(), Source: runs.FromRun, Kind: runs.EventGap, Text: text}
}

// gap says that some reads may go unseen.
func (t *throttle) gap(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queue(gapEvent(text))
}

func (t *throttle) queue(event runs.Event) {
	t.batch = append(t.batch, event)
	if len(t.batch) == 1 {
		time.AfterFunc(flushDelay, func() { t.flush(false) })
	}
}

func (t *throttle) flush(final bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if final && t.stormed {
		for _, last := range t.files {
			if last.counted > 0 {
				last.event.Count = last.counted
				t.batch = append(t.batch, last.event)
			}
		}
	}
	if len(t.batch) > 0 {
		t.report(t.batch...)
	}
	t.batch = nil
}
