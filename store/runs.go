package store

import (
	"errors"

	"example.com/st/evidence"
)

// Both tables are keyed by the run's id.
const (
	runs       Table[evidence.Run]       = "runs"
	recordings Table[evidence.Recording] = "recordings"
)

// Runs returns the header of every finished run whose id starts with prefix, in no useful order.
func (s *Store) Runs(prefix string) (all []*evidence.Run, err error) {
	err = s.View(func(tx *Tx) error {
		return runs.Each(tx, prefix, func(_ string, run *evidence.Run) { all = append(all, run) })
	})
	return all, err
}

// Recording returns a finished run whole, or nil.
func (s *Store) Recording(id string) (recording *evidence.Recording, err error) {
	err = s.View(func(tx *Tx) error {
		run, err := runs.Get(tx, id)
		if run == nil {
			return err
		}
		if recording, err = recordings.Get(tx, id); recording != nil {
			recording.Run = *run
		}
		return err
	})
	return recording, err
}

// KeepRun stores finished runs.
func (s *Store) KeepRun(finished ...*evidence.Recording) error {
	return s.Update(func(tx *Tx) (err error) {
		for _, recording := range finished {
			err = errors.Join(err, runs.Put(tx, recording.ID, &recording.Run), recordings.Put(tx, recording.ID, recording))
		}
		return err
	})
}

// RemoveRuns removes finished runs for good.
func (s *Store) RemoveRuns(ids []string) error {
	return s.Update(func(tx *Tx) error {
		for _, id := range ids {
			if err := errors.Join(runs.Delete(tx, id), recordings.Delete(tx, id), snapshots.Delete(tx, id)); err != nil {
				return err
			}
		}
		return dropUnusedContents(tx)
	})
}
