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

var errPages = fmt.Errorf("%w (its pages do not add up)", ErrDamaged)

// checkLengths looks for a key or value that cannot be that long, for which bbolt would try to find the memory.
func checkLengths(bucket *bbolt.Bucket) error {
	return bucket.ForEach(func(key, value []byte) error {
		if len(key) > bbolt.MaxKeySize || int64(len(value)) > bucket.Tx().Size() {
			return errPages
		}
		return nil
	})
}

// checkPages looks for the damage that a write would spread: bbolt trusts its list of
// free pages and each page's length, and would reuse one that is in use.
func checkPages(tx *bbolt.Tx) error {
	root := tx.Cursor().Bucket()
	if err := checkLengths(root); err != nil {
		return err
	}
	if err := tx.ForEach(func(_ []byte, bucket *bbolt.Bucket) error { return checkLengths(bucket) }); err != nil {
		return err
	}
	// A walk through the file must meet as many pages in use as the tables have.
	stats, used, id, pages := root.Stats(), 0, 0, int(tx.Size())/tx.DB().Info().PageSize
	for ; id < pages; id++ {
		page, err := tx.Page(id)
		if err != nil {
			return err
		}
		if page.Type == "leaf" || page.Type == "branch" {
			used++
		}
		if page.Type != "free" {
			id += page.OverflowCount
		}
	}
	if id != pages || used != stats.LeafPageN+stats.BranchPageN {
		return errPages
	}
	return nil
}
