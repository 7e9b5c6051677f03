package store

import (
	"bytes"
	"cmp"

	"example.com/st/evidence"
)

// trails is by the agent, a slash and the log's key.
const trails table[evidence.Trail] = "trails"

func logKey(log *evidence.Log) string { return log.Agent + "/" + log.Key }

// Trails returns the stored steps of each log, in the same order. A log with none gets an empty trail.
func (s *Store) Trails(logs []*evidence.Log) ([]*evidence.Trail, error) {
	// Decoding is the slow part, so it waits until the file is free for others again.
	raws := make([][]byte, len(logs))
	err := s.view(func(tx *transaction) {
		for i, log := range logs {
			raws[i] = bytes.Clone(trails.raw(tx, logKey(log)))
		}
	})
	all := make([]*evidence.Trail, len(logs))
	inParallel(len(logs), func(i int) {
		all[i] = cmp.Or(trails.decode(raws[i]), &evidence.Trail{})
		all[i].Log, raws[i] = logs[i], nil
	})
	return all, err
}

// KeepTrails replaces the stored steps of the trails' logs.
func (s *Store) KeepTrails(batch []*evidence.Trail) error {
	return s.update(func(tx *transaction) {
		rules, kept := forgetRulesIn(tx), map[string]*evidence.Trail{}
		for _, trail := range batch {
			// The user may have had it forgotten while it was read.
			if !trail.DropBefore(rules.For(trail.Log.Dir, trail.Log.Project)) || len(trail.Steps) > 0 {
				kept[logKey(trail.Log)] = trail
			}
		}
		trails.putAll(tx, kept)
	})
}
