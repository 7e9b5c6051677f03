package health

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// PluginCost is all that a plugin puts into every session of the current project.
type PluginCost struct {
	Plugin string `json:"plugin"`
	// SkillTokens and CommandTokens are its entries in the listing.
	SkillTokens   int `json:"skill_tokens"`
	CommandTokens int `json:"command_tokens"`
	evidence.PluginExtras
}

// PluginCosts lists an agent's plugins that cost more than their skills' entries, the costliest first.
func (h *Health) PluginCosts(agent string) (costs []PluginCost) {
	byKey := map[string]PluginCost{}
	for key, extras := range h.Survey.Agent(agent).Extras {
		byKey[key] = PluginCost{PluginExtras: extras}
	}
	for _, v := range h.Skills {
		if cost := byKey[v.Plugin]; v.Agent == agent && v.Plugin != "" && v.PaidIn(h.Project) {
			if v.Folder() != "" {
				cost.SkillTokens += v.AlwaysTokens
			} else {
				cost.CommandTokens += v.AlwaysTokens
			}
			byKey[v.Plugin] = cost
		}
	}
	for key, cost := range byKey {
		if cost.Plugin = key; cost.CommandTokens+cost.Tokens() > 0 || cost.StartHook && !cost.HookSeen {
			costs = append(costs, cost)
		}
	}
	total := func(c PluginCost) int { return c.SkillTokens + c.CommandTokens + c.Tokens() }
	slices.SortFunc(costs, func(a, b PluginCost) int { return cmp.Or(total(b)-total(a), strings.Compare(a.Plugin, b.Plugin)) })
	return costs
}

// SubagentsInUse names the subagents of a skill's plugin that ran within the window.
func (h *Health) SubagentsInUse(v *SkillHealth) (names []string) {
	data := h.Survey.Agent(v.Agent)
	i := slices.IndexFunc(data.Plugins, func(p evidence.Plugin) bool { return p.Key == v.Plugin })
	if i < 0 {
		return nil
	}
	for _, place := range data.Places {
		for name, started := range place.Subagents {
			if strings.HasPrefix(name, data.Plugins[i].Name+":") && h.Contains(started.Time()) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// PluginsWithoutSkills makes a row for each plugin that has none, by which it can be switched.
func (h *Health) PluginsWithoutSkills() (rows []*SkillHealth) {
	for _, data := range h.Survey.Agents {
		for _, p := range data.Plugins {
			if !slices.ContainsFunc(h.Skills, func(v *SkillHealth) bool { return v.Agent == data.Agent && v.Plugin == p.Key }) {
				row := &SkillHealth{Skill: evidence.Skill{Agent: data.Agent, Name: p.Key, Plugin: p.Key, Source: evidence.SourcePlugin, Project: p.Project, Path: p.Dir, Obstacles: p.Obstacles}}
				row.Status = row.status(h.Window)
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// IsPlugin reports whether the row is one of PluginsWithoutSkills.
func (v *SkillHealth) IsPlugin() bool { return v.Origin == nil && v.Plugin != "" && v.Name == v.Plugin }

// KeptAs returns the copy that has taken the place of a skill while its plugin is off, or nil.
func (h *Health) KeptAs(v *SkillHealth) *SkillHealth {
	if !givesWay(&v.Skill) {
		return nil
	}
	if i := slices.IndexFunc(h.Skills, func(other *SkillHealth) bool { return other != v && slices.Contains(other.FormerKeys, v.Key()) }); i >= 0 {
		return h.Skills[i]
	}
	return nil
}
