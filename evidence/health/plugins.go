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

// PluginCosts lists an agent's plugins that cost more than their skills' entries, the dearest first.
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
