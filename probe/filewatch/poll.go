package filewatch

import (
	"os"
	"path/filepath"
	"time"
)

const (
	// recent is how long after its last change a path is looked at in every round.
	recent = 24 * time.Hour
	// othersPerRound is how many of the other paths a round looks at. They take turns.
	othersPerRound = 400
	// clockTick is how far a file's time may lie before the change that set it.
	clockTick = 50 * time.Millisecond
)

// poller finds changes by the size and time of each file. It lists a folder only when that has changed.
type poller struct {
	// may reports whether a path may be looked at again and again.
	may     func(path string) bool
	entries []*entry
	known   map[string]bool
	// next is the entry whose turn it is.
	next int
	// told is when the last change was reported. A path that changed between then and its adding sets missed.
	told   time.Time
	missed bool
}

type entry struct {
	path string
	stamp
}

// stamp is zero for a path that leads nowhere.
type stamp struct {
	size, modified int64
	folder         bool
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.IsDir()}
}

// add takes in a file, or a folder with the files in it. Neither need exist.
func (p *poller) add(path string) {
	if p.known[path] {
		return
	}
	if p.known[path] = true; !p.may(path) {
		return
	}
	e := &entry{path, stampOf(path)}
	p.entries, p.missed = append(p.entries, e), p.missed || p.untold(e.stamp)
	p.list(e, false)
}

func (p *poller) untold(s stamp) bool { return s.modified > p.told.Add(-clockTick).UnixNano() }

// list adds the files of a folder, and once that has changed, its new folders too.
func (p *poller) list(dir *entry, changed bool) {
	if !dir.folder {
		return
	}
	found, _ := os.ReadDir(dir.path) // it may be gone again
	for _, child := range found {
		path := filepath.Join(dir.path, child.Name())
		if child.Type().IsRegular() || child.IsDir() && changed && !p.known[path] && p.untold(stampOf(path)) {
			p.add(path)
		}
	}
}

// round reports whether anything that it looked at has changed.
func (p *poller) round(now time.Time) bool {
	changed, turns, since := p.missed, othersPerRound, now.Add(-recent).UnixNano()
	for i, first, n := 0, p.next, len(p.entries); i < n; i++ {
		e := p.entries[(first+i)%n]
		if e.modified < since {
			if turns == 0 {
				continue
			}
			turns, p.next = turns-1, (first+i+1)%n
		}
		if s := stampOf(e.path); s != e.stamp {
			e.stamp, changed = s, true
			p.list(e, true)
		}
	}
	if p.missed = false; changed {
		p.told = now
	}
	return changed
}
