package store

import (
	"cmp"
	"maps"

	"example.com/st/evidence/patterns"
)

const (
	hookCallSpool  spool[patterns.HookCalls] = "spool/tools"
	hookCalls      table[patterns.HookCalls] = "sightings"
	patternRecords table[patterns.Record]    = "patterns"
)

// SpoolHookCalls notes a tool call without opening the archive.
func (s *Store) SpoolHookCalls(calls patterns.HookCalls) error { return hookCallSpool.add(s, calls) }

// DrainHookCalls brings the noted tool calls into the archive, as one value for each thread.
func (s *Store) DrainHookCalls() error {
	return hookCallSpool.drain(s, func(tx *transaction, noted []patterns.HookCalls) {
		threads := map[string]*patterns.HookCalls{}
		for _, calls := range noted {
			key, steps := calls.Key(), calls.Steps
			if threads[key] == nil {
				calls.Steps = nil
				threads[key] = cmp.Or(hookCalls.get(tx, key), &calls)
			}
			threads[key].Add(steps)
		}
		hookCalls.putAll(tx, threads)
	})
}

// HookCalls returns the tool calls that hooks reported, as far as they have been drained.
func (s *Store) HookCalls() (all []*patterns.HookCalls, err error) {
	err = s.view(func(tx *transaction) {
		for _, calls := range hookCalls.each(tx, "") {
			all = append(all, calls)
		}
	})
	return all, err
}

// DropHookCalls removes those with the keys.
func (s *Store) DropHookCalls(keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	return s.update(func(tx *transaction) {
		for _, key := range keys {
			hookCalls.put(tx, key, nil)
		}
	})
}

// PatternRecords returns what is remembered of patterns.
func (s *Store) PatternRecords() (marks patterns.Records, err error) {
	err = s.view(func(tx *transaction) { marks = maps.Collect(patternRecords.each(tx, "")) })
	return marks, err
}

// ChangePatternRecords stores what change makes of the marks as they are at that moment; a nil mark is removed.
func (s *Store) ChangePatternRecords(change func(patterns.Records) patterns.Records) error {
	return s.update(func(tx *transaction) { patternRecords.putAll(tx, change(maps.Collect(patternRecords.each(tx, "")))) })
}
