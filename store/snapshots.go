package store

import "example.com/st/evidence/runs"

const (
	// snapshots is keyed by the run's id, and contents by the text's hash.
	snapshots table[runs.Snapshot] = "snapshots"
	contents  table[string]        = "contents"
)

// KeepSnapshot stores a run's snapshot, and those of its contents that are new.
func (s *Store) KeepSnapshot(run string, snapshot *runs.Snapshot, texts map[string]string) error {
	return s.update(func(tx *transaction) {
		for hash, text := range texts {
			if !contents.has(tx, hash) {
				contents.put(tx, hash, &text)
			}
		}
		snapshots.put(tx, run, snapshot)
	})
}

// DiscardSnapshot removes the snapshot of a run that failed to start. Unlike RemoveRuns, it does not rewrite the store's file.
func (s *Store) DiscardSnapshot(run string) error {
	return s.update(func(tx *transaction) {
		snapshots.put(tx, run, nil)
		dropUnusedContents(tx)
	})
}

// Snapshot returns a run's snapshot, or nil.
func (s *Store) Snapshot(run string) (*runs.Snapshot, error) { return snapshots.read(s, run) }

// Contents returns the texts of instruction files, and of their committed versions.
func (s *Store) Contents(files ...runs.InstructionFile) (texts runs.Contents, err error) {
	err = s.view(func(tx *transaction) { texts = contentsIn(tx, files) })
	return texts, err
}

func contentsIn(tx *transaction, files []runs.InstructionFile) runs.Contents {
	texts := runs.Contents{}
	for _, file := range files {
		for _, hash := range []string{file.Hash, file.Base} {
			if _, have := texts[hash]; !have {
				texts[hash] = contents.value(tx, hash)
			}
		}
	}
	return texts
}

// dropUnusedContents removes the texts that no snapshot names any more.
func dropUnusedContents(tx *transaction) {
	used := map[string]bool{}
	for _, snapshot := range snapshots.each(tx, "") {
		for _, file := range snapshot.Files {
			used[file.Hash], used[file.Base] = true, true
		}
	}
	contents.deleteFunc(tx, func(hash string, _ *string) bool { return !used[hash] })
}
