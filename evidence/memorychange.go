package evidence

import "time"

// MemoryChange is how a memory file differs between two snapshots.
type MemoryChange struct {
	Agent string `cbor:"-"`
	Path  string `cbor:"1,keyasint"`
	Root  string `cbor:"2,keyasint,omitempty"`
	// From and To are the snapshots' times, and Before and After the file's own in each, if it was there.
	From    UnixMillis `cbor:"3,keyasint"`
	To      UnixMillis `cbor:"4,keyasint"`
	Before  UnixMillis `cbor:"5,keyasint,omitempty"`
	After   UnixMillis `cbor:"6,keyasint,omitempty"`
	Added   int        `cbor:"7,keyasint,omitempty"`
	Removed int        `cbor:"8,keyasint,omitempty"`
}

// Time is the best guess at when it happened. A copy may bring an old time with it.
func (s *MemoryChange) Time() time.Time {
	if s.After < s.From-WriteLagMS || s.After > s.To {
		return s.To.Time()
	}
	return s.After.Time()
}

// WriteLagMS is how many milliseconds a log's record of a write may lag behind the write.
const WriteLagMS = 2000
