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

// halfUsedPlugins reports the plugins whose unused skills stay, because they have no switch of their own.
func (ac *agentCase) halfUsedPlugins(checks []*skillCheck) (findings []finding.Finding) {
	met := map[string]bool{"": true}
	for _, sc := range checks {
		if !ac.data.Traits.WholePlugins || met[sc.Plugin] || !sc.idleThoughDescribed() || sc.MayBeInUse() || sc.KeepBecause != "" {
			continue
		}
		met[sc.Plugin] = true
		var wanted, idle []*health.SkillHealth
		var names []string
		for _, v := range ac.rows {
			if v.Plugin == sc.Plugin && switching.Switchable(v) && (v.MayBeInUse() || v.KeepBecause != "") {
				wanted, names = append(wanted, v), append(names, evidence.BareName(v.Name))
			} else if v.Plugin == sc.Plugin && v.Status.Idle() {
				idle = append(idle, v)
			}
		}
		if len(wanted) == 0 || len(idle) <= len(wanted) || ac.takesMoreThanSkills(sc.SkillHealth) {
			continue
		}
		keeping := switching.Keep(ac.Health, ac.Reach, wanted)
		idle = slices.DeleteFunc(idle, func(v *health.SkillHealth) bool { return slices.Contains(keeping.Skills, v) })
		// Another plugin's text is not the user's to change.
		if len(keeping.Blocked) > 0 || len(idle) <= len(keeping.Skills) || slices.ContainsFunc(keeping.Broken, func(c health.Caller) bool { return c.Plugin != "" }) {
			continue
		}
		f := finding.Finding{
			Cause: evidence.DormantCost, Rule: tiedToPlugin, Severity: finding.Info, Certain: true, Command: keeping.Command(),
			Evidence: fmt.Sprintf("From this plugin you use or need %s. Its other %d skills are unused, but cannot be switched off one by one. Removing them %s.", wording.Some(names, 3), len(idle), ac.Health.Saving(sc.Agent, idle)),
			Fix:      "Leave it as it is, or copy the skills that you use and switch the plugin off. The copies get no updates.",
		}
		// The command is named only once it breaks nothing.
		for _, caller := range keeping.Broken {
			f.Command, f.Fix = "", f.Fix+fmt.Sprintf(" For a copy, first change %s to %s in %s.", caller.Name, evidence.BareName(caller.Name), caller.Place())
		}
		findings = append(findings, f.Of(&evidence.Skill{Agent: sc.Agent, Name: sc.Plugin}))
	}
	return findings
}
