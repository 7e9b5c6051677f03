package store

import (
	"fmt"

	"example.com/st/evidence"
)

// A snapshot's key is its agent's name. The other keys start with that and a slash.
const (
	memorySnapshots Table[evidence.MemorySnapshot] = "memory-snapshots"
	memoryLines     Table[[]uint32]                = "memory-lines"
	memoryShifts    Table[evidence.Shift]          = "memory-shifts"
)

// MemorySnapshot returns the last snapshot of an agent's memory files, which may be empty.
func (s *Store) MemorySnapshot(agent string) (snapshot evidence.MemorySnapshot, err error) {
	err = s.View(func(tx *Tx) error {
		known, err := memorySnapshots.Get(tx, agent)
		if known != nil {
			snapshot = *known
		}
		return err
	})
	return snapshot, err
}

// MemoryUpdate is a snapshot that follows the one taken at Follows.
type MemoryUpdate struct {
	Snapshot *evidence.MemorySnapshot
	Follows  evidence.Instant
	// Lines has the line hashes of each changed file; none for one that is gone.
	Lines map[string][]uint32
	// Compare returns what to keep of a file's change, or nil.
	Compare func(path string, before, after []uint32) *evidence.Shift
}

// KeepMemory stores a snapshot and its shifts, unless another st has just stored one.
func (s *Store) KeepMemory(agent string, update MemoryUpdate) error {
	return s.Update(func(tx *Tx) error {
		if known, err := memorySnapshots.Get(tx, agent); err != nil || known != nil && known.Taken != update.Follows {
			return err
		}
		for path, after := range update.Lines {
			key := agent + "/" + path
			before, err := memoryLines.Get(tx, key)
			if err != nil {
				return err
			} else if before == nil {
				before = new([]uint32)
			}
			if shift := update.Compare(path, *before, after); shift != nil {
				if err := memoryShifts.Put(tx, fmt.Sprintf("%s/%016d/%s", agent, shift.To, path), shift); err != nil {
					return err
				}
			}
			if err := memoryLines.Put(tx, key, &after); err != nil {
				return err
			}
		}
		return memorySnapshots.Put(tx, agent, update.Snapshot)
	})
}

// MemoryShifts returns every difference found between an agent's snapshots, oldest first.
func (s *Store) MemoryShifts(agent string) (shifts []*evidence.Shift, err error) {
	err = s.View(func(tx *Tx) error {
		return memoryShifts.Each(tx, agent+"/", func(_ string, shift *evidence.Shift) {
			shift.Agent, shifts = agent, append(shifts, shift)
		})
	})
	return shifts, err
}
