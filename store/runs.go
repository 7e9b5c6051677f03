package store

import (
	"cmp"

	"example.com/st/evidence"
	"example.com/st/evidence/forget"
	"example.com/st/evidence/runs"
)

// Both tables are keyed by the run's id.
const (
	runHeaders table[evidence.Run]   = "runs"
	recordings table[runs.Recording] = "recordings"
)

// Runs returns the header of every finished run whose id starts with prefix, in no useful order.
func (s *Store) Runs(prefix string) (all []*evidence.Run, err error) {
	err = s.view(func(tx *transaction) { all = runsIn(tx, prefix) })
	return all, err
}

func runsIn(tx *transaction, prefix string) (all []*evidence.Run) {
	for _, run := range runHeaders.each(tx, prefix) {
		all = append(all, run)
	}
	return all
}

// recordingOf completes a run's header. If the rest is lost, a notice says so.
func recordingOf(tx *transaction, run *evidence.Run) *runs.Recording {
	recording := cmp.Or(recordings.get(tx, run.ID), &runs.Recording{Notices: []string{"The run's matrix and timeline were damaged in the store."}})
	recording.Run = *run
	return recording
}

// Recording returns a finished run whole, or nil.
func (s *Store) Recording(id string) (recording *runs.Recording, err error) {
	err = s.view(func(tx *transaction) {
		if run := runHeaders.get(tx, id); run != nil {
			recording = recordingOf(tx, run)
		}
	})
	return recording, err
}

// Recordings returns, whole, the finished runs that pick chooses from their headers, in its order.
func (s *Store) Recordings(pick func([]*evidence.Run) []*evidence.Run) (picked []*runs.Recording, err error) {
	err = s.view(func(tx *transaction) {
		for _, run := range pick(runsIn(tx, "")) {
			picked = append(picked, recordingOf(tx, run))
		}
	})
	return picked, err
}

// KeepRun stores finished runs.
func (s *Store) KeepRun(finished ...*runs.Recording) error {
	return s.update(func(tx *transaction) {
		for _, recording := range finished {
			runHeaders.put(tx, recording.ID, &recording.Run)
			recordings.put(tx, recording.ID, recording)
		}
	})
}

// SetRunNote replaces the note of a finished run, and reports whether there is such a run.
func (s *Store) SetRunNote(id, note string) (found bool, err error) {
	err = s.update(func(tx *transaction) {
		if run := runHeaders.get(tx, id); run != nil {
			run.Note, found = note, true
			runHeaders.put(tx, id, run)
		}
	})
	return found, err
}

// RemoveRuns removes finished runs for good: nothing of them stays in the file.
func (s *Store) RemoveRuns(ids []string) error {
	return s.rewrite(func(tx *transaction) {
		for _, id := range ids {
			// The file that an imported run came from may be imported again.
			if run := runHeaders.get(tx, id); run != nil && run.Imported() {
				addForgetRules(tx, forget.Rules{{Folder: forget.OriginFolder(evidence.OriginOf(run.Dir)), After: run.Started, Before: run.Started.Add(1)}})
			}
			runHeaders.put(tx, id, nil)
			recordings.put(tx, id, nil)
			snapshots.put(tx, id, nil)
		}
		dropUnusedContents(tx)
	})
}
