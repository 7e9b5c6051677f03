package health

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// Dormancy lists the skills that load and were not used in the window, costliest first.
type Dormancy struct {
	Health
	// Totals has what they cost in every session of each agent, and Plugins the same by plugin.
	Totals  []IdleCost `json:"totals"`
	Plugins []IdleCost `json:"plugins"`
	// Savings has, for each of Totals, what `st off --dormant` would save.
	Savings []Saving `json:"savings"`
	// Unknown counts the skills that are left out because their use cannot be told.
	Unknown int `json:"unknown"`
	// ByAgent is set if a skill that another agent uses is among them.
	ByAgent bool `json:"-"`
}

// IdleCost is what the idle skills of an agent, or of one plugin, cost in every session.
type IdleCost struct {
	Agent  string `json:"agent"`
	Plugin string `json:"plugin,omitzero"`
	// Idle of Skills are dormant or never fired.
	Idle   int `json:"idle"`
	Skills int `json:"skills"`
	// AlwaysTokens is paid in the current project, and ElsewhereTokens in the others together.
	AlwaysTokens    int `json:"always_tokens"`
	ElsewhereTokens int `json:"other_projects_tokens"`
	// Extras is what a plugin costs besides its entries.
	Extras evidence.PluginExtras `json:"extras,omitzero"`
}

func (v *SkillHealth) idle(byAgent bool) bool { return v.Status.Idle() && (byAgent || !v.MayBeInUse()) }

// Idle lists the idle skills, costliest first. One that another agent uses, or may use, is left out unless byAgent is set.
func (h *Health) Idle(byAgent bool) []*SkillHealth {
	idle := slices.DeleteFunc(slices.Clone(h.Skills), func(v *SkillHealth) bool { return !v.idle(byAgent) })
	SortSkills(idle, ByAlways)
	return idle
}

// Dormancy has the idle skills, and what they cost.
func (h *Health) Dormancy(byAgent bool) *Dormancy {
	d := &Dormancy{Health: *h, ByAgent: byAgent}
	d.Skills = h.Idle(byAgent)
	for _, folder := range Folders(h.Skills, byAgent) {
		for i, v := range folder {
			if v.Status == StatusUnknown && v.Source != evidence.SourceBundled && (i == 0 || !v.Unseen()) {
				d.Unknown++
			}
		}
	}
	for _, v := range h.Skills {
		if v.Source == evidence.SourceBundled || v.Status.Rank() > StatusNeverFired.Rank() {
			continue
		}
		// No session pays for the skills of two projects.
		here := v.PaidIn(cmp.Or(h.Coverage(v.Agent).Workspace, h.Project))
		costOf(&d.Totals, v.Agent, "").add(v, v.idle(byAgent), here)
		if v.Plugin != "" {
			costOf(&d.Plugins, v.Agent, v.Plugin).add(v, v.idle(byAgent), here)
		}
	}
	for _, costs := range []*[]IdleCost{&d.Totals, &d.Plugins} {
		*costs = slices.DeleteFunc(*costs, func(c IdleCost) bool { return c.Idle == 0 })
		slices.SortFunc(*costs, func(a, b IdleCost) int {
			return cmp.Or(b.AlwaysTokens-a.AlwaysTokens, strings.Compare(a.Agent, b.Agent), strings.Compare(a.Plugin, b.Plugin))
		})
	}
	for i := range d.Plugins {
		d.Plugins[i].Extras = h.Survey.Agent(d.Plugins[i].Agent).Extras[d.Plugins[i].Plugin]
	}
	for _, total := range d.Totals {
		d.Savings = append(d.Savings, h.Saving(total.Agent, h.Prunable))
	}
	return d
}

func (c *IdleCost) add(v *SkillHealth, idle, here bool) {
	c.Skills++
	switch {
	case idle && v.Profile != "":
		c.Idle++ // no session of the current profile pays for it
	case idle && here:
		c.Idle, c.AlwaysTokens = c.Idle+1, c.AlwaysTokens+v.AlwaysTokens
	case idle:
		c.Idle, c.ElsewhereTokens = c.Idle+1, c.ElsewhereTokens+v.AlwaysTokens
	}
}

func costOf(costs *[]IdleCost, agent, plugin string) *IdleCost {
	i := slices.IndexFunc(*costs, func(c IdleCost) bool { return c.Agent == agent && c.Plugin == plugin })
	if i < 0 {
		i, *costs = len(*costs), append(*costs, IdleCost{Agent: agent, Plugin: plugin})
	}
	return &(*costs)[i]
}
