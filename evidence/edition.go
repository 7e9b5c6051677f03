package evidence

import (
	"slices"
	"time"
)

// NoteEditions adds to the survey's editions each skill whose content is not that of
// its last one, and returns the lists that changed.
func (s *Survey) NoteEditions(now time.Time) map[string][]Edition {
	changed, met := map[string][]Edition{}, map[string]bool{}
	for _, account := range s.Agents {
		for i := range account.Skills {
			skill := &account.Skills[i]
			key := skill.Key()
			// Of two copies with one identity, the first speaks for both.
			if met[key] || skill.Version == "" {
				continue
			}
			met[key] = true
			seen, since := s.Editions[key], skill.Modified
			if len(seen) > 0 {
				last := seen[len(seen)-1]
				if last.Version == skill.Version {
					continue
				}
				// Package managers and copies keep old times; the change came after the last one.
				if !since.After(last.Since) {
					since = Later(now, last.Since)
				}
			}
			s.Editions[key] = append(slices.Clip(seen), Edition{Version: skill.Version, Since: since, Description: skill.Description})
			changed[key] = s.Editions[key]
		}
	}
	return changed
}
