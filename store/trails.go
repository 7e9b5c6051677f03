package store

import (
	"errors"
	"runtime"

	"github.com/fxamacker/cbor/v2"
	"golang.org/x/sync/errgroup"

	"example.com/st/evidence"
)

// trails has the same keys as logs.
const trails Table[evidence.Trail] = "trails"

// Trails returns the stored steps of each log, in the same order. A log with none gets an empty trail.
func (s *Store) Trails(logs []*evidence.Log) ([]*evidence.Trail, error) {
	// Decoding is the slow part, so it waits until the file is free for others again.
	packed := make([]*cbor.RawMessage, len(logs))
	err := s.View(func(tx *Tx) (err error) {
		for i := 0; i < len(logs) && err == nil; i++ {
			packed[i], err = Table[cbor.RawMessage](trails).Get(tx, logKey(logs[i]))
		}
		return err
	})
	all := make([]*evidence.Trail, len(logs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, log := range logs {
		all[i] = &evidence.Trail{Log: log}
		if packed[i] == nil {
			continue
		}
		group.Go(func() error {
			trail, err := trails.decode([]byte(logKey(log)), *packed[i])
			if err == nil {
				trail.Log, all[i] = log, trail
			}
			return err
		})
	}
	return all, errors.Join(err, s.explain(group.Wait()))
}

// KeepTrails replaces the stored steps of the trails' logs.
func (s *Store) KeepTrails(batch []*evidence.Trail) error {
	return s.Update(func(tx *Tx) error {
		forgotten, err := horizonsIn(tx)
		if err != nil {
			return err
		}
		for _, trail := range batch {
			// The user may have had it forgotten while it was read.
			if trail.DropBefore(forgotten.For(trail.Log.Project)) && len(trail.Steps) == 0 {
				continue
			}
			if err := trails.Put(tx, logKey(trail.Log), trail); err != nil {
				return err
			}
		}
		return nil
	})
}
