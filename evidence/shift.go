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
	if s.After < s.From-Settling || s.After > s.To {
		return s.To.Time()
	}
	return s.After.Time()
}

// Settling is how many milliseconds a log's record of a write may lag behind the write.
const Settling = 2000

// MemoryTest reports whether a file that a session changed is one agent's memory file, and of which workspace or project.
type MemoryTest func(file string, session *Log) (root string, ok bool)
