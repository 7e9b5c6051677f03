package memory

import "example.com/st/evidence"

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
	Taken evidence.Instant      `cbor:"1,keyasint"`
	Files map[string]MemoryFile `cbor:"2,keyasint,omitempty"`
	// Watched are the files and folders that were looked at: a file that appears there is new, not just newly met.
	Watched []string `cbor:"3,keyasint,omitempty"`
}

// MemoryTest reports whether a file that a session changed is one agent's memory file, and of which workspace or project.
type MemoryTest func(file string, session *evidence.Log) (root string, ok bool)
