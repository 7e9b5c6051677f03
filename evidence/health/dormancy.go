package health

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// Dormancy lists the skills that load and were not used in the window, dearest first.
type Dormancy struct {
	Health
	// Totals has what they cost in every session of each agent, and Plugins the same by plugin.
	Totals  []IdleCost `json:"totals"`
	Plugins []IdleCost `json:"plugins"`
	// Unknown counts the skills that are left out because their use cannot be told.
	Unknown int `json:"unknown"`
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
}

// Dormancy picks the idle skills. One that another agent uses, or may use, is left out unless byAgent is set.
func (h *Health) Dormancy(byAgent bool) *Dormancy {
	idle := func(v *SkillHealth) bool { return v.Status.Idle() && (byAgent || !v.MayBeInUse()) }
	d := &Dormancy{Health: *h}
	d.Skills = slices.DeleteFunc(slices.Clone(h.Skills), func(v *SkillHealth) bool { return !idle(v) })
	SortSkills(d.Skills, ByAlways)

	for _, v := range h.Skills {
		if v.Status == StatusUnknown && v.Source != evidence.SourceBundled {
			d.Unknown++
		}
		if v.Source == evidence.SourceBundled || v.Status.Rank() > StatusNeverFired.Rank() {
			continue
		}
		total := costOf(&d.Totals, v.Agent, "")
		total.Skills++
		if v.Plugin != "" {
			plugin := costOf(&d.Plugins, v.Agent, v.Plugin)
			plugin.Skills++
			if idle(v) {
				plugin.Idle++
				plugin.AlwaysTokens += v.AlwaysTokens
			}
		}
		if idle(v) {
			total.Idle++
			// No session pays for the skills of two projects.
			if v.PaidIn(cmp.Or(h.Coverage(v.Agent).Workspace, h.Project)) {
				total.AlwaysTokens += v.AlwaysTokens
			} else {
				total.ElsewhereTokens += v.AlwaysTokens
			}
		}
	}
	for _, costs := range []*[]IdleCost{&d.Totals, &d.Plugins} {
		*costs = slices.DeleteFunc(*costs, func(c IdleCost) bool { return c.Idle == 0 })
		slices.SortFunc(*costs, func(a, b IdleCost) int {
			return cmp.Or(b.AlwaysTokens-a.AlwaysTokens, strings.Compare(a.Agent, b.Agent), strings.Compare(a.Plugin, b.Plugin))
		})
	}
	return d
}

func costOf(costs *[]IdleCost, agent, plugin string) *IdleCost {
	i := slices.IndexFunc(*costs, func(c IdleCost) bool { return c.Agent == agent && c.Plugin == plugin })
	if i < 0 {
		i, *costs = len(*costs), append(*costs, IdleCost{Agent: agent, Plugin: plugin})
	}
	return &(*costs)[i]
}
