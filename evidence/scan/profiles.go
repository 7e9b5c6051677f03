package scan

import (
	"maps"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/totals"
)

// SplitProfiles returns the sessions of the current profile, and by home those that only another one has.
func (a *AgentData) SplitProfiles(isOther func(home string) bool) (current *AgentData, others map[string]*AgentData) {
	current, others = &AgentData{Listings: a.Listings}, map[string]*AgentData{}
	for _, place := range a.Places {
		part, homes := current, place.ProfileList()
		if len(homes) > 0 && !slices.ContainsFunc(homes, func(home string) bool { return !isOther(home) }) {
			if others[homes[0]] == nil {
				others[homes[0]] = &AgentData{Listings: a.Listings}
			}
			part = others[homes[0]]
		}
		part.Places = append(part.Places, place)
	}
	return current, others
}

// AddProfile takes in another profile's inventory, and marks its sessions. A skill whose file the two share is one skill.
func (a *AgentData) AddProfile(profile evidence.Profile, other *AgentData) {
	a.Profiles = append(a.Profiles, profile)
	marked := map[totals.Place]bool{}
	for _, place := range other.Places {
		place.OtherProfile, marked[place.Place] = profile.Home, true
	}
	// Those of one origin are counted apart from the record.
	for _, place := range a.History {
		if marked[place.Place] {
			place.OtherProfile = profile.Home
		}
	}
	for _, log := range a.Logs {
		if log.Profile == profile.Home {
			log.OtherProfile = profile.Home
		}
	}
	type identity struct{ key, file string }
	known, names := make(map[identity]int, len(a.Skills)), map[string]bool{}
	for i := range a.Skills {
		known[identity{a.Skills[i].Key(), a.Skills[i].RealPath}], names[a.Skills[i].Name] = i, true
	}
	a.Skills = slices.Clone(a.Skills)
	for _, skill := range other.Skills {
		i, shared := known[identity{skill.Key(), skill.RealPath}]
		if !shared {
			skill.Profile = profile.Home
			a.Skills = append(a.Skills, skill)
			continue
		}
		delete(names, skill.Name)
		own := &a.Skills[i]
		if own.Links = slices.Concat(own.Links, skill.Links); skill.Path != own.Path {
			own.Links = append(own.Links, skill.Path)
		}
		if skill.Loads() {
			own.AlsoIn = append(slices.Clip(own.AlsoIn), profile.Home)
		}
	}
	a.addLedger(other.Ledger, names)
	settings := map[string]evidence.SettingsFile{}
	maps.Copy(settings, other.Settings)
	maps.Copy(settings, a.Settings)
	a.Settings = settings
	for _, problem := range other.Problems {
		if !slices.Contains(a.Problems, problem) {
			a.Problems = append(slices.Clip(a.Problems), problem)
		}
	}
}

// addLedger takes in another profile's counter, except for the names that mean another file there. People
// start a profile with a copy of the counter, so only the higher count is sure.
func (a *AgentData) addLedger(ledger map[string]evidence.LedgerEntry, except map[string]bool) {
	joined := map[string]evidence.LedgerEntry{}
	maps.Copy(joined, a.Ledger)
	for name, entry := range ledger {
		if !except[name] {
			joined[name] = evidence.LedgerEntry{Count: max(entry.Count, joined[name].Count), Last: evidence.Later(entry.Last, joined[name].Last)}
		}
	}
	a.Ledger = joined
}
