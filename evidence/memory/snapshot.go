package memory

import "example.com/st/evidence"

// File is a memory file as st last saw it.
type File struct {
	// Root is the workspace or project that it belongs to; empty for a file of every project.
	Root string `cbor:"1,keyasint,omitempty"`
	// Modified is in Unix nanoseconds.
	Size     int64 `cbor:"2,keyasint,omitempty"`
	Modified int64 `cbor:"3,keyasint,omitempty"`
}

// Snapshot is one agent's memory files at one time. Their lines are kept apart, as hashes.
type Snapshot struct {
	Taken evidence.UnixMillis `cbor:"1,keyasint"`
	Files map[string]File     `cbor:"2,keyasint,omitempty"`
	// Watched are the files and folders that were looked at: a file that appears there is new, not just newly met.
	Watched []string `cbor:"3,keyasint,omitempty"`
}

// Matcher reports whether a file that a session changed is one agent's memory file, and of which workspace or project.
type Matcher func(file string, session *evidence.Log) (root string, ok bool)
