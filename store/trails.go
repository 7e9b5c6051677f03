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

func trailKey(log *evidence.Log) string { return log.Agent + "/" + log.Key }

// Trails returns the stored steps of each log, in the same order. A log with none gets an empty trail.
func (s *Store) Trails(logs []*evidence.Log) ([]*evidence.Trail, error) {
	// Decoding is the slow part, so it waits until the file is free for others again.
	packed := make([]*cbor.RawMessage, len(logs))
	err := s.View(func(tx *Tx) (err error) {
		for i := 0; i < len(logs) && err == nil; i++ {
			packed[i], err = Table[cbor.RawMessage](trails).Get(tx, trailKey(logs[i]))
		}
		return err
	})
	all := make([]*evidence.Trail, len(logs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, log := range logs {
		if all[i] = (&evidence.Trail{Log: log}); packed[i] == nil {
			continue
		}
		group.Go(func() error {
			trail, err := trails.decode([]byte(trailKey(log)), *packed[i])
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
		for _, trail := range batch {
			if err := trails.Put(tx, trailKey(trail.Log), trail); err != nil {
				return err
			}
		}
		return nil
	})
}
