package store

import (
	"time"

	"example.com/st/evidence/triggers"
)

const (
	tests     table[[]triggers.Record] = "tests"
	discounts table[triggers.Discount] = "discounts"
)

// ConcludeTests compares each test with those on record by the same judge, and keeps it.
func (s *Store) ConcludeTests(all []*triggers.Test, judge string, now time.Time) error {
	return s.update(func(tx *transaction) {
		for _, test := range all {
			key := test.Series(judge)
			tests.put(tx, key, new(test.Conclude(tests.value(tx, key), now)))
		}
	})
}

// Discount returns what live tests have added to an agent's ledger, or nil if none has run.
func (s *Store) Discount(agent string) (*triggers.Discount, error) { return discounts.read(s, agent) }

// ChangeDiscount changes it in one transaction.
func (s *Store) ChangeDiscount(agent string, change func(*triggers.Discount)) error {
	return s.update(func(tx *transaction) {
		discount := discounts.value(tx, agent)
		change(&discount)
		discounts.put(tx, agent, &discount)
	})
}
