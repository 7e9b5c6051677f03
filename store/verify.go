package store

import (
	"fmt"
	"os"

	"go.etcd.io/bbolt"
)

// Verify checks that the store can be written and that its pages and values are sound, and returns its size.
func (s *Store) Verify() (size int64, err error) {
	if err := s.Update(func(*Tx) error { return nil }); err != nil {
		return 0, err
	}
	err = s.View(func(tx *Tx) (first error) {
		// Every value is visited first: a fault can be recovered from here, but not in the checker's goroutine.
		if first = tx.tx.ForEach(func(table []byte, bucket *bbolt.Bucket) error {
			return bucket.ForEach(func(key, sealed []byte) (err error) {
				if string(table) != metaBucket {
					_, err = unseal(string(table), key, sealed)
				}
				return err
			})
		}); first != nil {
			return first
		}
		for err := range tx.tx.Check() {
			if first == nil {
				first = fmt.Errorf("%w (%w)", ErrDamaged, err)
			}
		}
		return first
	})
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(s.Path())
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
