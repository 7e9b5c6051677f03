package agents

import (
	"example.com/st/agents/workdir"
	"example.com/st/evidence/memory"
)

// MemorySource is an agent that keeps notes in files from one session to the next.
type MemorySource interface {
	// MemoryLocations says where they would be, for sessions in the given places. It runs in every scan.
	MemoryLocations(places []workdir.Place) []MemoryLocation
	// MemoryMatcher returns the test for its memory files, which any agent's session may change.
	MemoryMatcher() memory.Matcher
}

// MemoryLocation is a memory file, or a folder of them. It need not exist.
type MemoryLocation struct {
	Path string
	// Root is the workspace or project that it belongs to; empty for every project.
	Root string
	// Watch is a folder above, if all locations below that are listed too.
	Watch string
}
