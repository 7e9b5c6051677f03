package diagnosis

import (
	"fmt"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
)

// unusedPlugin is the rule for a plugin that the plan would switch off, if it brought only skills.
const unusedPlugin = "unused-plugin"

// unusedPlugins reports those plugins, the most costly first. Only the user knows whether the rest of one is wanted.
func (ac *agentCase) unusedPlugins(choices []switching.Choice) (findings []finding.Finding) {
	saves := map[string]int{}
	for _, choice := range choices {
		v := choice.Skills[0]
		idle := !slices.ContainsFunc(choice.Switched, func(v *health.SkillHealth) bool { return v.Status.Idle() && v.DaysIdle < ac.Survey.Window.Days })
		if len(choice.Besides) == 0 || !idle || v.Agent != ac.data.Agent || v.SessionsListed+v.SessionsUnrecorded < minSessionsListed || !ac.coverage.Index.Active(ac.Survey.Window) {
			continue
		}
		saving := ac.Health.Saving(v.Agent, choice.Switched)
		saves[v.Plugin] = saving.Tokens + saving.Extras
		findings = append(findings, finding.Finding{
			Cause: evidence.DormantCost, Rule: unusedPlugin, Severity: finding.Info, Certain: true, Command: st("off", v.Plugin, "--agent", v.Agent),
			Evidence: fmt.Sprintf("None of its skills was used in the last %s. It also has %s. Switching off this plugin alone %s.", wording.Count(ac.Survey.Window.Days, "day"), wording.List(choice.Besides), saving),
			Fix:      "If you do not need those either, run `st off` with the plugin's name.",
		}.Of(&evidence.Skill{Agent: v.Agent, Name: v.Plugin}))
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return saves[b.Skill] - saves[a.Skill] })
	return findings
}

// takesMoreThanSkills reports whether a skill's switch also takes its plugin's other parts, or other plugins.
func (ac *agentCase) takesMoreThanSkills(v *health.SkillHealth) bool {
	return len(ac.Reach.AlsoSwitched(&v.Skill))+len(switching.Dependents(ac.Health, v)) > 0
}
