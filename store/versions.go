package store

import "example.com/st/evidence/scan"

// editions is by the skill's key.
const editions table[[]scan.Edition] = "editions"

// Editions returns the versions seen of each skill, oldest first, by the skill's key.
func (s *Store) Editions() (map[string][]scan.Edition, error) { return editions.values(s) }

// KeepEditions replaces the versions of the given skills.
func (s *Store) KeepEditions(changed map[string][]scan.Edition) error {
	values := make(map[string]*[]scan.Edition, len(changed))
	for key, seen := range changed {
		values[key] = &seen
	}
	return s.update(func(tx *transaction) { editions.putAll(tx, values) })
}
