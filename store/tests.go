package store

import (
	"time"

	"example.com/st/evidence/triggers"
)

const (
	tests             table[[]triggers.Record]         = "tests"
	ledgerCorrections table[triggers.LedgerCorrection] = "discounts"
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

// Tests returns every series, by its name.
func (s *Store) Tests() (map[string][]triggers.Record, error) { return tests.values(s) }

// LedgerCorrection returns what live tests have added to an agent's ledger, or nil if none has run.
func (s *Store) LedgerCorrection(agent string) (*triggers.LedgerCorrection, error) {
	return ledgerCorrections.read(s, agent)
}

// ChangeLedgerCorrection changes it in one transaction.
func (s *Store) ChangeLedgerCorrection(agent string, change func(*triggers.LedgerCorrection)) error {
	return s.update(func(tx *transaction) {
		correction := ledgerCorrections.value(tx, agent)
		change(&correction)
		ledgerCorrections.put(tx, agent, &correction)
	})
}
