package store

import "example.com/st/evidence/scan"

// skillVersions is by the skill's key.
const skillVersions table[[]scan.SkillVersion] = "editions"

// SkillVersions returns the versions seen of each skill, oldest first, by the skill's key.
func (s *Store) SkillVersions() (map[string][]scan.SkillVersion, error) {
	return skillVersions.values(s)
}

// KeepSkillVersions replaces the versions of the given skills.
func (s *Store) KeepSkillVersions(changed map[string][]scan.SkillVersion) error {
	values := make(map[string]*[]scan.SkillVersion, len(changed))
	for key, seen := range changed {
		values[key] = &seen
	}
	return s.update(func(tx *transaction) { skillVersions.putAll(tx, values) })
}
