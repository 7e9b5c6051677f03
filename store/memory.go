package store

import (
	"fmt"

	"example.com/st/evidence"
	"example.com/st/evidence/memory"
)

// A snapshot's key is its agent's name. The other keys start with that and a slash.
const (
	memorySnapshots table[memory.Snapshot]       = "memory-snapshots"
	memoryLines     table[[]uint32]              = "memory-lines"
	memoryChanges   table[evidence.MemoryChange] = "memory-shifts"
)

// MemorySnapshot returns the last snapshot of an agent's memory files, which may be empty.
func (s *Store) MemorySnapshot(agent string) (snapshot memory.Snapshot, err error) {
	err = s.view(func(tx *transaction) { snapshot = memorySnapshots.value(tx, agent) })
	return snapshot, err
}

// MemoryUpdate is a snapshot that follows the one taken at Follows.
type MemoryUpdate struct {
	Snapshot *memory.Snapshot
	Follows  evidence.UnixMillis
	// Lines has the line hashes of each changed file; none for one that is gone.
	Lines map[string][]uint32
	// Compare returns what to keep of a file's change, or nil.
	Compare func(path string, before, after []uint32) *evidence.MemoryChange
}

// KeepMemory stores a snapshot and its changes, unless another st has just stored one.
func (s *Store) KeepMemory(agent string, update MemoryUpdate) error {
	return s.update(func(tx *transaction) {
		if known := memorySnapshots.get(tx, agent); known != nil && known.Taken != update.Follows {
			return
		}
		for path, after := range update.Lines {
			key := agent + "/" + path
			if change := update.Compare(path, memoryLines.value(tx, key), after); change != nil {
				memoryChanges.put(tx, memoryChangeKey(agent, change), change)
			}
			if _, exists := update.Snapshot.Files[path]; exists {
				memoryLines.put(tx, key, &after)
			} else {
				memoryLines.put(tx, key, nil)
			}
		}
		memorySnapshots.put(tx, agent, update.Snapshot)
	})
}

func memoryChangeKey(agent string, change *evidence.MemoryChange) string {
	return fmt.Sprintf("%s/%016d/%s", agent, change.To, change.Path)
}

// MemoryChanges returns every difference found between an agent's snapshots, oldest first.
func (s *Store) MemoryChanges(agent string) (changes []*evidence.MemoryChange, err error) {
	err = s.view(func(tx *transaction) {
		for _, change := range memoryChanges.each(tx, agent+"/") {
			change.Agent, changes = agent, append(changes, change)
		}
	})
	return changes, err
}
