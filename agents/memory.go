package agents

import (
	"example.com/st/agents/workdir"
	"example.com/st/evidence/memory"
)

// Rememberer is an agent that keeps notes in files from one session to the next.
type Rememberer interface {
	// MemorySpots says where they would be, for sessions in the given places. It runs in every scan.
	MemorySpots(places []workdir.Place) []MemorySpot
	// Remembers returns the test for its memory files, which any agent's session may change.
	Remembers() memory.MemoryTest
}

// MemorySpot is a memory file, or a folder of them. It need not exist.
type MemorySpot struct {
	Path string
	// Root is the workspace or project that it belongs to; empty for every project.
	Root string
	// Watch is a folder above, if all spots below that are listed too.
	Watch string
}
