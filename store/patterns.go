package store

import (
	"cmp"
	"maps"

	"example.com/st/evidence/patterns"
)

const (
	sightingSpool spool[patterns.Sighting] = "spool/tools"
	sightings     table[patterns.Sighting] = "sightings"
	patternMarks  table[patterns.Mark]     = "patterns"
)

// Sight notes a tool call without opening the archive.
func (s *Store) Sight(sighting patterns.Sighting) error { return sightingSpool.add(s, sighting) }

// DrainSightings brings the noted tool calls into the archive, as one value for each thread.
func (s *Store) DrainSightings() error {
	return sightingSpool.drain(s, func(tx *transaction, noted []patterns.Sighting) {
		threads := map[string]*patterns.Sighting{}
		for _, sighting := range noted {
			key, steps := sighting.Key(), sighting.Steps
			if threads[key] == nil {
				sighting.Steps = nil
				threads[key] = cmp.Or(sightings.get(tx, key), &sighting)
			}
			threads[key].Add(steps)
		}
		sightings.putAll(tx, threads)
	})
}

// Sightings returns the tool calls that hooks reported, as far as they have been drained.
func (s *Store) Sightings() (all []*patterns.Sighting, err error) {
	err = s.view(func(tx *transaction) {
		for _, sighting := range sightings.each(tx, "") {
			all = append(all, sighting)
		}
	})
	return all, err
}

// DropSightings removes those with the keys.
func (s *Store) DropSightings(keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	return s.update(func(tx *transaction) {
		for _, key := range keys {
			sightings.put(tx, key, nil)
		}
	})
}

// Marks returns what is remembered of patterns.
func (s *Store) Marks() (marks patterns.Marks, err error) {
	err = s.view(func(tx *transaction) { marks = maps.Collect(patternMarks.each(tx, "")) })
	return marks, err
}

// ChangeMarks stores what change makes of the marks as they are at that moment; a nil mark is removed.
func (s *Store) ChangeMarks(change func(patterns.Marks) patterns.Marks) error {
	return s.update(func(tx *transaction) { patternMarks.putAll(tx, change(maps.Collect(patternMarks.each(tx, "")))) })
}
