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
	memory.Snapshot
	// Changed are the files that are new, touched or gone.
	Changed []string
	before  memory.Snapshot
}

// TakeSnapshot looks at the locations, and at the files of the last snapshot that they no longer name.
func TakeSnapshot(locations []agents.MemoryLocation, before memory.Snapshot, now time.Time) *Snapshot {
	s := &Snapshot{before: before}
	s.Taken, s.Files, s.Watched = evidence.UnixMillisOf(now), map[string]memory.File{}, slices.Clone(before.Watched)
	for _, location := range locations {
		addFiles(location, s.Files)
		s.Watched = append(s.Watched, cmp.Or(location.Watch, location.Path))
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
			addFiles(agents.MemoryLocation{Path: path, Root: old.Root}, s.Files)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.Files)) {
		if file, old := s.Files[path], before.Files[path]; file.Size != old.Size || file.Modified != old.Modified {
			s.Changed = append(s.Changed, path)
		}
	}
	return s
}

// WorthKeeping reports whether the snapshot says more than the one before. One with no
// change is kept now and then, as it narrows down which logs can explain the next.
func (s *Snapshot) WorthKeeping() bool {
	stale := s.Taken.Time().Sub(s.before.Taken.Time()) > 24*time.Hour
	return len(s.Changed) > 0 || stale || len(s.Watched) != len(s.before.Watched)
}

// Change compares a changed file's lines with those it had. It returns nil if they are
// the same, or if st has only just begun to watch the file.
func (s *Snapshot) Change(path string, before, after []uint32) *evidence.MemoryChange {
	old, known := s.before.Files[path]
	if !known && !slices.ContainsFunc(s.before.Watched, func(watched string) bool { return evidence.Within(path, watched) }) {
		return nil
	}
	file := s.Files[path]
	change := &evidence.MemoryChange{
		Path: path, Root: cmp.Or(file.Root, old.Root), From: s.before.Taken, To: s.Taken,
		Before: evidence.UnixMillis(old.Modified / int64(time.Millisecond)), After: evidence.UnixMillis(file.Modified / int64(time.Millisecond)),
	}
	change.Added, change.Removed = linediff.CountSeq(slices.Values(before), slices.Values(after))
	if change.Added+change.Removed == 0 {
		return nil
	}
	return change
}
