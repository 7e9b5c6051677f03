// Package memoryfile takes snapshots of agents' memory files and compares them.
package memoryfile

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/linediff"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/memory"
)

// Snapshot is the state of an agent's memory files now, beside the one before.
type Snapshot struct {
	memory.MemorySnapshot
	// Changed are the files that are new, touched or gone.
	Changed []string
	before  memory.MemorySnapshot
}

// TakeSnapshot looks at the spots, and at the files of the last snapshot that they no longer name.
func TakeSnapshot(spots []agents.MemorySpot, before memory.MemorySnapshot, now time.Time) *Snapshot {
	s := &Snapshot{before: before}
	s.Taken, s.Files, s.Watched = evidence.InstantOf(now), map[string]memory.MemoryFile{}, slices.Clone(before.Watched)
	for _, spot := range spots {
		Files(spot, s.Files)
		s.Watched = append(s.Watched, cmp.Or(spot.Watch, spot.Path))
	}
	slices.Sort(s.Watched)
	s.Watched = slices.Compact(s.Watched)
	for path, old := range before.Files {
		if _, found := s.Files[path]; found {
			continue
		}
		if _, err := reach.Stat(path); skillfile.Absent(err) {
			s.Changed = append(s.Changed, path)
		} else {
			s.Files[path] = old
			Files(agents.MemorySpot{Path: path, Root: old.Root}, s.Files)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.Files)) {
		if file, old := s.Files[path], before.Files[path]; file.Size != old.Size || file.Modified != old.Modified {
			s.Changed = append(s.Changed, path)
		}
	}
	return s
}

// Worthwhile reports whether the snapshot says more than the one before. One with no
// change is kept now and then, as it narrows down which logs can explain the next.
func (s *Snapshot) Worthwhile() bool {
	stale := s.Taken.Time().Sub(s.before.Taken.Time()) > 24*time.Hour
	return len(s.Changed) > 0 || stale || len(s.Watched) != len(s.before.Watched)
}

// Shift compares a changed file's lines with those it had. It returns nil if they are
// the same, or if st has only just begun to watch the file.
func (s *Snapshot) Shift(path string, before, after []uint32) *evidence.Shift {
	old, known := s.before.Files[path]
	if !known && !slices.ContainsFunc(s.before.Watched, func(watched string) bool { return evidence.Within(path, watched) }) {
		return nil
	}
	file := s.Files[path]
	shift := &evidence.Shift{
		Path: path, Root: cmp.Or(file.Root, old.Root), From: s.before.Taken, To: s.Taken,
		Before: evidence.Instant(old.Modified / int64(time.Millisecond)), After: evidence.Instant(file.Modified / int64(time.Millisecond)),
	}
	shift.Added, shift.Removed = linediff.CountSurplus(slices.Values(before), slices.Values(after))
	if shift.Added+shift.Removed == 0 {
		return nil
	}
	return shift
}
