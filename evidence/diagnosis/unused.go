package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
)

// unused picks the skills that the plan switches off. They are among those that `st off --dormant` ticks, and allTicked
// is set if they are all of those. It spares one that may be idle because of a fault, or that too few sessions described.
func unused(choices []switching.Choice, checks []*skillCheck) (off []*health.SkillHealth, allTicked bool) {
	passedOver, hindered := map[*health.SkillHealth]bool{}, map[string]bool{}
	for _, sc := range checks {
		passedOver[sc.SkillHealth] = sc.idleThoughDescribed()
		hindered[fileOf(&sc.Skill)] = hindered[fileOf(&sc.Skill)] || sc.hindered()
	}
	allTicked = true
	for _, choice := range choices {
		if choice.Reason != "" {
			continue
		}
		all := choice.Switched
		if slices.ContainsFunc(all, func(v *health.SkillHealth) bool { return passedOver[v] }) &&
			!slices.ContainsFunc(all, func(v *health.SkillHealth) bool { return hindered[fileOf(&v.Skill)] }) {
			off = append(off, all...)
		} else {
			allTicked = false
		}
	}
	return off, allTicked
}

// fileOf is the same for the rows of one file in several agents.
func fileOf(skill *evidence.Skill) string {
	return cmp.Or(skill.RealPath, skill.Key())
}

// idleThoughDescribed reports whether the skill was idle for the whole window, though sessions described it.
func (sc *skillCheck) idleThoughDescribed() bool {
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
	idle := "It was last used on " + day(sc.LastSeen)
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
