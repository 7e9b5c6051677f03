package health

import (
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/scan"
)

// NoteVersions adds to the survey's versions each skill whose content is not that of
// its last one, does the like for settings, and returns the lists that changed.
func NoteVersions(s *scan.Survey, now time.Time) map[string][]scan.SkillVersion {
	changed, met := map[string][]scan.SkillVersion{}, map[string]bool{}
	for _, data := range s.Agents {
		maps.Copy(changed, NoteSettings(s, data, now))
		followMoves(s, data, changed)
		for i := range data.Skills {
			skill := &data.Skills[i]
			key := skill.Key()
			// Of two copies with one identity, the first speaks for both.
			if met[key] || skill.Version == "" {
				continue
			}
			met[key] = true
			seen, since := s.Versions[key], skill.Modified
			if len(seen) > 0 {
				last := seen[len(seen)-1]
				if last.Version == skill.Version {
					continue
				}
				// Package managers and copies keep old times; the change came after the last one.
				if !since.After(last.Since) {
					since = evidence.Later(now, last.Since)
				}
			}
			s.Versions[key] = append(slices.Clip(seen), scan.SkillVersion{Version: skill.Version, Since: since, Description: skill.Description})
			changed[key] = s.Versions[key]
		}
	}
	return changed
}

// followMoves gives each skill the keys that it had elsewhere. A skill has moved when its file is gone and
// one of its name and version is the user's own, or has just appeared. A new one also takes over its versions.
func followMoves(s *scan.Survey, data *scan.AgentData, changed map[string][]scan.SkillVersion) {
	present := make(map[string]bool, len(data.Skills))
	for i := range data.Skills {
		present[data.Skills[i].Key()] = true
	}
	type content struct{ name, version string }
	gone := map[content][]string{}
	note := func(was evidence.Skill, version string) {
		// The logs name the skill's project by where that is now.
		now := evidence.Skill{Agent: was.Agent, Name: was.Name, Project: s.Moves.For("").Apply(was.Project)}
		if last := (content{evidence.BareName(was.Name), version}); was.Agent == data.Agent && !present[was.Key()] && !slices.Contains(gone[last], was.Key()) {
			gone[last] = append(gone[last], was.Key(), now.Key())
		}
	}
	for key, seen := range s.Versions {
		if !present[key] && len(seen) > 0 {
			note(evidence.ParseKey(key), seen[len(seen)-1].Version)
		}
	}
	// The hook's scan takes no inventory, but notes the version of each skill that fired.
	resolver := sync.OnceValue(func() *Resolver { return NewResolver(&data.Inventory) })
	for _, place := range data.Places {
		for _, use := range place.Uses {
			if use.Version != "" && resolver().Owner(use.Path) == nil {
				_, project := resolver().Scope(use.Path, place.Session())
				note(evidence.Skill{Agent: data.Agent, Name: use.Name, Project: project}, use.Version)
			}
		}
	}
	for i := range data.Skills {
		skill := &data.Skills[i]
		key := skill.Key()
		from := gone[content{evidence.BareName(skill.Name), skill.Version}]
		if len(from) > 0 && len(s.Versions[key]) == 0 {
			slices.Sort(from)
			seen := []scan.SkillVersion{{Version: skill.Version, Since: skill.Modified, Description: skill.Description}}
			if i := slices.IndexFunc(from, func(key string) bool { return len(s.Versions[key]) > 0 }); i >= 0 {
				seen = slices.Clone(s.Versions[from[i]])
			}
			seen[len(seen)-1].From = slices.Concat(seen[len(seen)-1].From, slices.Compact(slices.Clone(from)))
			s.Versions[key], changed[key] = seen, seen
		}
		skill.FormerKeys = nil
		for _, version := range s.Versions[key] {
			skill.FormerKeys = append(skill.FormerKeys, version.From...)
			if skill.Project == "" {
				skill.FormerKeys = append(skill.FormerKeys, gone[content{evidence.BareName(skill.Name), version.Version}]...)
			}
		}
	}
}

// NoteSettings dates the agent's settings by when the part that bears on skills last changed.
// Agents rewrite these files for many reasons, as when the user approves a command. It returns the versions that are new.
func NoteSettings(s *scan.Survey, data *scan.AgentData, now time.Time) map[string][]scan.SkillVersion {
	changed := map[string][]scan.SkillVersion{}
	data.Configured = time.Time{}
	for path, file := range data.Settings {
		since := file.Modified
		if file.Digest != "" {
			// This is the key of a skill with no name, so forgetting a project takes its settings too.
			key := (&evidence.Skill{Agent: data.Agent, Project: path}).Key()
			seen := s.Versions[key]
			if len(seen) > 0 && seen[0].Version == file.Digest {
				since = seen[0].Since
			} else {
				if len(seen) > 0 && !since.After(seen[0].Since) {
					since = now // it was removed, or put back with an old time
				}
				changed[key] = []scan.SkillVersion{{Version: file.Digest, Since: since}}
			}
		}
		data.Configured = evidence.Later(data.Configured, since)
	}
	return changed
}
