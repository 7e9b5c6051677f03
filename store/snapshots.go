package store

import (
	"example.com/st/evidence"
)

const (
	// snapshots is keyed by the run's id, and contents by the text's hash.
	snapshots Table[evidence.Snapshot] = "snapshots"
	contents  Table[string]            = "contents"
)

// KeepSnapshot stores a run's snapshot, and those of its contents that are new.
func (s *Store) KeepSnapshot(run string, snapshot *evidence.Snapshot, texts map[string]string) error {
	return s.Update(func(tx *Tx) error {
		for hash, text := range texts {
			if contents.Has(tx, hash) {
				continue
			}
			if err := contents.Put(tx, hash, &text); err != nil {
				return err
			}
		}
		return snapshots.Put(tx, run, snapshot)
	})
}

// Snapshot returns a run's snapshot, or nil.
func (s *Store) Snapshot(run string) (snapshot *evidence.Snapshot, err error) {
	err = s.View(func(tx *Tx) error {
		snapshot, err = snapshots.Get(tx, run)
		return err
	})
	return snapshot, err
}

// WithContents calls use with a way to get the texts that snapshots name.
func (s *Store) WithContents(use func(evidence.Contents)) error {
	return s.View(func(tx *Tx) (first error) {
		use(func(hash string) string {
			text, err := contents.Get(tx, hash)
			if first == nil {
				first = err
			}
			if text == nil {
				return ""
			}
			return *text
		})
		return first
	})
}

// dropUnusedContents removes the texts that no snapshot names any more.
func dropUnusedContents(tx *Tx) error {
	used := map[string]bool{}
	err := snapshots.Each(tx, "", func(_ string, snapshot *evidence.Snapshot) {
		for _, file := range snapshot.Files {
			used[file.Hash], used[file.Base] = true, true
		}
	})
	if err != nil {
		return err
	}
	return contents.DeleteFunc(tx, func(hash string, _ *string) bool { return !used[hash] })
}
