package switching

import (
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// Dependents lists the plugins that load now, and would not without a skill's plugin: they depend on it, or on one that does.
func Dependents(h *health.Health, v *health.SkillHealth) []string {
	if v.Plugin == "" {
		return nil
	}
	lost := []string{v.Plugin}
	for i := 0; i < len(lost); i++ {
		for _, p := range h.Survey.Agent(v.Agent).Plugins {
			if slices.Contains(p.DependsOn, lost[i]) && !slices.Contains(lost, p.Key) && (&evidence.Skill{Obstacles: p.Obstacles}).Loads() {
				lost = append(lost, p.Key)
			}
		}
	}
	return lost[1:]
}

// warnOfDependents tells which other plugins stop loading, unless they are switched off too.
func (p *Preview) warnOfDependents(h *health.Health, switches []Switch) {
	told := map[string]bool{}
	for _, each := range switches {
		told[each[0].Plugin] = true
	}
	for _, each := range switches {
		for _, plugin := range Dependents(h, each[0]) {
			if told[plugin] {
				continue
			}
			told[plugin] = true
			var used []string
			for _, v := range h.Skills {
				if v.Agent == each[0].Agent && v.Plugin == plugin && v.InUse() {
					used = append(used, v.Name)
				}
			}
			loss := ""
			if len(used) > 0 {
				loss = " You use its " + wording.List(used) + "."
			}
			p.warnf("The plugin %s depends on %s, so %s will stop loading it too.%s", plugin, each[0].Plugin, h.Coverage(each[0].Agent).Title, loss)
		}
	}
}
