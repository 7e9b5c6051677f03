package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
)

// unused picks the skills that the plan switches off. They are among those that `st off --dormant` ticks, and
// all of those if whole is set. It spares one that is idle for a fault, or that has had too few chances.
func unused(choices []switching.Choice, checks []*skillCheck) (off []*health.SkillHealth, whole bool) {
	passedOver, hindered := map[*health.SkillHealth]bool{}, map[string]bool{}
	for _, sc := range checks {
		passedOver[sc.SkillHealth] = sc.hadItsChances()
		hindered[fileOf(&sc.Skill)] = hindered[fileOf(&sc.Skill)] || sc.hindered()
	}
	whole = true
	for _, choice := range choices {
		if choice.Reason != "" {
			continue
		}
		all := choice.Switched
		if slices.ContainsFunc(all, func(v *health.SkillHealth) bool { return passedOver[v] }) &&
			!slices.ContainsFunc(all, func(v *health.SkillHealth) bool { return hindered[fileOf(&v.Skill)] }) {
			off = append(off, all...)
		} else {
			whole = false
		}
	}
	return off, whole
}

// fileOf is the same for the rows of one file in several agents.
func fileOf(skill *evidence.Skill) string {
	if skill.RealPath != "" {
		return skill.RealPath
	}
	return skill.Key()
}

// hadItsChances reports whether the skill was idle for the whole window, though sessions described it.
func (sc *skillCheck) hadItsChances() bool {
	window := sc.Survey.Window
	return sc.Status.Idle() && sc.DaysIdle >= window.Days && sc.AlwaysTokens > 0 && sc.coverage.Index.Active(window) &&
		(sc.sessionsListed() >= minSessionsListed || sc.Status != health.StatusNeverFired) &&
		2*sc.sessionsListed() >= sc.SessionsListed+sc.SessionsUnrecorded
}

// hindered reports whether the skill is wanted, or has a fault that the user can repair and that may be why it is idle.
func (sc *skillCheck) hindered() bool {
	return slices.ContainsFunc(sc.findings, func(f finding.Finding) bool {
		lostDescription := f.Severity == finding.Warning && !f.Tolerated && (f.Cause == evidence.BadFrontmatter || f.Cause == evidence.InvalidYAML)
		return sc.Editable() && (f.Severity == finding.Error || lostDescription) || f.Mechanical() && !f.Tolerated ||
			(f.Cause == evidence.CallFailed || f.Cause == evidence.PassedOver) && f.Severity != finding.Info
	})
}

// switchOff is the one finding of a skill that the plan switches off.
func (sc *skillCheck) switchOff() finding.Finding {
	idle := fmt.Sprintf("It was last used %s ago", wording.Count(sc.DaysIdle, "day"))
	if sc.Status == health.StatusNeverFired {
		idle = fmt.Sprintf("It has not fired in %s over %s", wording.Count(sc.SessionsListed+sc.SessionsUnrecorded, "session"), wording.Count(sc.DaysIdle, "day"))
	}
	f := finding.Finding{
		Cause: evidence.DormantCost, Severity: finding.Warning, Certain: true, Fix: "Take it out of the listing.", Command: st("prescribe", sc.Name, "--apply"),
		Evidence: fmt.Sprintf("%s, and costs %s in every session.", idle, wording.Count(sc.AlwaysTokens, "token")),
	}
	if sc.Project != "" && sc.Project != sc.Survey.Project {
		f.Evidence = strings.TrimSuffix(f.Evidence, ".") + " in " + sc.Project + "."
	}
	if sc.data.Traits.WholePlugins && sc.Plugin != "" {
		f.Fix = fmt.Sprintf("Switch off the whole plugin %s.", sc.Plugin)
	}
	if i := slices.IndexFunc(sc.findings, func(f finding.Finding) bool { return f.Cause == evidence.Redundant }); i >= 0 {
		same := sc.findings[i]
		f.Cause, f.Rule, f.Certain, f.File, f.Evidence = same.Cause, same.Rule, same.Certain, same.File, same.Evidence
		if other := sc.similar(sc.SkillHealth); !sc.off[other] && compareUse(other, sc.SkillHealth) > 0 {
			f.Evidence += fmt.Sprintf(" Keep %s.", other.Name)
		}
	}
	f.SwitchOff = true
	return f.Of(&sc.Skill)
}

// halfUsedPlugins reports the plugins whose unused skills stay, because they have no switch of their own.
func (ac *agentCase) halfUsedPlugins(checks []*skillCheck) (findings []finding.Finding) {
	met := map[string]bool{"": true}
	for _, sc := range checks {
		if !ac.data.Traits.WholePlugins || met[sc.Plugin] || !sc.hadItsChances() || sc.MayBeInUse() || sc.KeepBecause != "" {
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
