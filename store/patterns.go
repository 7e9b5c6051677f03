package store

import (
	"errors"
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/patterns"
)

const (
	sightingSpool Spool[patterns.Sighting] = "spool/tools"
	sightings     Table[patterns.Sighting] = "sightings"
	patternMarks  Table[patterns.Mark]     = "patterns"
	// miningDue has one value, under the table's own name.
	miningDue Table[time.Time] = "mining-due"
)

// Sight notes a tool call without opening the archive.
func (s *Store) Sight(sighting patterns.Sighting) error { return sightingSpool.Append(s, sighting) }

// DrainSightings brings the noted tool calls into the archive, as one value for each thread.
func (s *Store) DrainSightings() error {
	return sightingSpool.Drain(s, func(tx *Tx, noted []patterns.Sighting) error {
		threads := map[string]*patterns.Sighting{}
		for _, sighting := range noted {
			key, steps := sighting.Key(), sighting.Steps
			if threads[key] == nil {
				known, err := sightings.Get(tx, key)
				if err != nil {
					return err
				}
				threads[key] = known
				if known == nil {
					sighting.Steps, threads[key] = nil, &sighting
				}
			}
			threads[key].Add(steps)
		}
		return putAll(tx, sightings, threads)
	})
}

// putAll stores the values, and deletes the key of each that is nil.
func putAll[T any](tx *Tx, table Table[T], values map[string]*T) (err error) {
	for key, value := range values {
		if value == nil {
			err = errors.Join(err, table.Delete(tx, key))
		} else {
			err = errors.Join(err, table.Put(tx, key, value))
		}
	}
	return err
}

// Sightings returns the tool calls that hooks reported, as far as they have been drained.
func (s *Store) Sightings() (all []*patterns.Sighting, err error) {
	err = s.View(func(tx *Tx) error {
		return sightings.Each(tx, "", func(_ string, sighting *patterns.Sighting) { all = append(all, sighting) })
	})
	return all, err
}

// DropSightings removes those with the keys.
func (s *Store) DropSightings(keys []string) error {
	gone := map[string]*patterns.Sighting{}
	for _, key := range keys {
		gone[key] = nil
	}
	if len(gone) == 0 {
		return nil
	}
	return s.Update(func(tx *Tx) error { return putAll(tx, sightings, gone) })
}

func marksIn(tx *Tx) (patterns.Marks, error) {
	marks := patterns.Marks{}
	return marks, patternMarks.Each(tx, "", func(id string, mark *patterns.Mark) { marks[id] = mark })
}

// Marks returns what is remembered of patterns.
func (s *Store) Marks() (marks patterns.Marks, err error) {
	err = s.View(func(tx *Tx) error {
		marks, err = marksIn(tx)
		return err
	})
	return marks, err
}

// ChangeMarks stores what change makes of the marks as they are at that moment; a nil mark is removed.
func (s *Store) ChangeMarks(change func(patterns.Marks) patterns.Marks) error {
	return s.Update(func(tx *Tx) error {
		marks, err := marksIn(tx)
		if err != nil {
			return err
		}
		return putAll(tx, patternMarks, change(marks))
	})
}

// MiningDue returns the time before which no mining is to start in the background.
func (s *Store) MiningDue() (due time.Time) {
	_ = s.View(func(tx *Tx) error { // an unreadable store stops the mining too
		kept, err := miningDue.Get(tx, string(miningDue))
		if kept != nil {
			due = *kept
		}
		return err
	})
	return due
}

// PutOffMining sets that time.
func (s *Store) PutOffMining(until time.Time) error {
	return s.Update(func(tx *Tx) error { return miningDue.Put(tx, string(miningDue), &until) })
}

// patterns forgets what hooks saw, and each pattern that was last seen beyond the horizon in one of its projects.
func (f *forgetting) patterns() error {
	return errors.Join(
		rewrite(f.tx, sightings, func(_ string, s *patterns.Sighting) bool {
			had := len(s.Steps)
			s.Steps = slices.DeleteFunc(s.Steps, func(step evidence.Footprint) bool { return f.horizon.Cover(s.Project, step.Time.Time()) })
			f.loss.ToolCalls += had - len(s.Steps)
			return len(s.Steps) < had
		}),
		sightings.DeleteFunc(f.tx, func(_ string, s *patterns.Sighting) bool { return len(s.Steps) == 0 }),
		patternMarks.DeleteFunc(f.tx, func(_ string, mark *patterns.Mark) bool {
			covered := slices.ContainsFunc(append(mark.Projects, ""), func(project string) bool { return f.horizon.Cover(project, mark.Seen) })
			if covered {
				f.loss.Patterns++
			}
			return covered
		}))
}
