package evidence

import "time"

// MemoryFile is a memory file as st last saw it.
type MemoryFile struct {
	// Root is the workspace or project that it belongs to; empty for a file of every project.
	Root string `cbor:"1,keyasint,omitempty"`
	// Modified is in Unix nanoseconds.
	Size     int64 `cbor:"2,keyasint,omitempty"`
	Modified int64 `cbor:"3,keyasint,omitempty"`
}

// MemorySnapshot is one agent's memory files at one time. Their lines are kept apart, as hashes.
type MemorySnapshot struct {
	Taken Instant               `cbor:"1,keyasint"`
	Files map[string]MemoryFile `cbor:"2,keyasint,omitempty"`
	// Watched are the files and folders that were looked at: a file that appears there is new, not just newly met.
	Watched []string `cbor:"3,keyasint,omitempty"`
}

// Shift is how a memory file differs between two snapshots.
type Shift struct {
	Agent string `cbor:"-"`
	Path  string `cbor:"1,keyasint"`
	Root  string `cbor:"2,keyasint,omitempty"`
	// From and To are the snapshots' times, and Before and After the file's own in each, if it was there.
	From    Instant `cbor:"3,keyasint"`
	To      Instant `cbor:"4,keyasint"`
	Before  Instant `cbor:"5,keyasint,omitempty"`
	After   Instant `cbor:"6,keyasint,omitempty"`
	Added   int     `cbor:"7,keyasint,omitempty"`
	Removed int     `cbor:"8,keyasint,omitempty"`
}

// Time is the best guess at when it happened. A copy may bring an old time with it.
func (s *Shift) Time() time.Time {
	if s.After < s.From-settling || s.After > s.To {
		return s.To.Time()
	}
	return s.After.Time()
}

// settling is how many milliseconds a log's record of a write may lag behind the write.
const settling = 2000

// covers reports whether a logged change fell between the snapshots.
func (s *Shift) covers(c *MemoryChange) bool {
	end := InstantOf(c.Time)
	return c.began <= s.To && end > s.From && (c.began > s.Before || end > s.From+settling)
}

// unexplained is the least that must have happened besides the known changes to the file.
func (s *Shift) unexplained(known []*MemoryChange) *MemoryChange {
	added, removed, exact, blind := s.Added, s.Removed, true, false
	for _, change := range known {
		if s.covers(change) {
			added, removed = added-change.Added, removed-change.Removed
			exact, blind = exact && change.Source == LoggedChange && !change.Blind, blind || change.Blind
		}
	}
	// Changes can undo each other, but the growth of the file is always their sum.
	if undone := min(added, removed, 0); exact {
		added, removed = added-undone, removed-undone
	} else if blind {
		removed = 0
	}
	return &MemoryChange{
		Time: s.Time(), By: UnknownAuthor, File: below(s.Path, s.Root), Path: s.Path,
		Added: max(added, 0), Removed: max(removed, 0), Source: FoundChange, Project: s.Root, Agent: s.Agent,
	}
}
