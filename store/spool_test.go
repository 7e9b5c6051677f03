package store

import (
	"errors"
	"os"
	"slices"
	"sync"
	"testing"
)

const numbers spool[int] = "spool/numbers"

// kept borrows a table, as only those with a rule for forgetting them exist.
const kept = table[[]int](editNotes)

func keepNumbers(tx *transaction, values []int) {
	kept.put(tx, "all", new(append(kept.value(tx, "all"), values...)))
}

func drainNumbers(t *testing.T, s *Store) (all []int) {
	t.Helper()
	if err := errors.Join(numbers.drain(s, keepNumbers), s.view(func(tx *transaction) { all = kept.value(tx, "all") })); err != nil {
		t.Error(err)
	}
	return all
}

func TestSpoolDrainsEachValueOnceUnderContention(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	var group sync.WaitGroup
	for i := range 200 {
		group.Go(func() {
			if err := numbers.add(s, i); err != nil {
				t.Error(err)
			}
			if i%25 == 0 {
				drainNumbers(t, s)
			}
		})
	}
	group.Wait()
	all := drainNumbers(t, s)
	if distinct := slices.Compact(slices.Sorted(slices.Values(all))); len(all) != 200 || len(distinct) != 200 {
		t.Errorf("%d values, %d distinct", len(all), len(distinct))
	}
}

func TestSpoolSurvivesKills(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	// An append is cut short, and a drain dies before its commit.
	err := errors.Join(numbers.add(s, 1, 1000), os.Truncate(numbers.path(s), 11), numbers.add(s, 2))
	if err != nil || numbers.drain(s, func(tx *transaction, _ []int) { tx.fail(os.ErrClosed) }) == nil {
		t.Fatal(err)
	}
	// Another dies after its commit, and leaves its batch behind.
	batch := s.Dir + "/spool/" + numbers.batches(s)[0]
	if err := os.Link(batch, s.Dir+"/saved"); err != nil {
		t.Fatal(err)
	}
	drainNumbers(t, s)
	if err := errors.Join(os.Rename(s.Dir+"/saved", batch), numbers.add(s, 3)); err != nil {
		t.Fatal(err)
	}
	if all := drainNumbers(t, s); !slices.Equal(all, []int{1, 2, 3}) || len(numbers.batches(s)) > 0 {
		t.Errorf("kept %v, and left %v", all, numbers.batches(s))
	}
}
