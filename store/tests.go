package store

import (
	"time"

	"example.com/st/evidence/trial"
)

const (
	tests     Table[[]trial.Record] = "tests"
	discounts Table[trial.Discount] = "discounts"
)

// ConcludeTests compares each test with those on record by the same judge, and keeps it.
func (s *Store) ConcludeTests(all []*trial.Test, judge string, now time.Time) error {
	return s.Update(func(tx *Tx) error {
		for _, test := range all {
			series, err := tests.Get(tx, test.Series(judge))
			if err != nil {
				return err
			}
			if series == nil {
				series = new([]trial.Record)
			}
			if err := tests.Put(tx, test.Series(judge), new(test.Conclude(*series, now))); err != nil {
				return err
			}
		}
		return nil
	})
}

// Discount returns what live tests have added to an agent's ledger, or nil if none has run.
func (s *Store) Discount(agent string) (discount *trial.Discount, err error) {
	err = s.View(func(tx *Tx) error {
		discount, err = discounts.Get(tx, agent)
		return err
	})
	return discount, err
}

// ChangeDiscount changes it in one transaction.
func (s *Store) ChangeDiscount(agent string, change func(*trial.Discount)) error {
	return s.Update(func(tx *Tx) error {
		discount, err := discounts.Get(tx, agent)
		if err != nil {
			return err
		}
		if discount == nil {
			discount = &trial.Discount{}
		}
		change(discount)
		return discounts.Put(tx, agent, discount)
	})
}
