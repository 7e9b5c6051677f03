package diagnosis

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/overlap"
)

// findSimilar gives each of the skills that has one the listed skill which does the same job.
func (ac *agentCase) findSimilar(skills []*health.SkillHealth) map[*health.SkillHealth]*health.SkillHealth {
	rows := map[*evidence.Skill]*health.SkillHealth{}
	listed := func(all []*health.SkillHealth) (some []*evidence.Skill) {
		for _, v := range all {
			if v.Entry != "" {
				some, rows[&v.Skill] = append(some, &v.Skill), v
			}
		}
		return some
	}
	similar := map[*health.SkillHealth]*health.SkillHealth{}
	for _, o := range overlap.Overlaps(listed(skills), listed(ac.rows)) {
		similar[rows[o.Skill]] = rows[o.Other]
	}
	return similar
}

// compareUse orders two skills by how much they are used or needed.
func compareUse(a, b *health.SkillHealth) int {
	wanted := func(v *health.SkillHealth) int {
		if v.UsedByColleagues() {
			return 2
		} else if v.MayBeInUse() || v.KeepBecause != "" {
			return 1
		}
		return 0
	}
	return cmp.Or(wanted(a)-wanted(b), a.FiresInWindow-b.FiresInWindow, a.Fires+a.FiresUnlogged-b.Fires-b.FiresUnlogged)
}

// shouldGo reports whether v is the one of two similar skills to give up: the less used, or else the larger.
func shouldGo(v, other *health.SkillHealth) bool {
	return cmp.Or(compareUse(v, other), other.BodyTokens-v.BodyTokens, strings.Compare(other.Name, v.Name), strings.Compare(other.Path, v.Path)) < 0
}

// sameJob says that two skills do the same job, and which to keep, going by their use.
func sameJob(v, other *health.SkillHealth) finding.Finding {
	f := finding.Finding{
		Cause: evidence.Redundant, Severity: finding.Info, File: other.Path,
		Evidence: fmt.Sprintf("By its name and description it seems to do the same job as %s.", other.Name), Fix: "Keep the one that you prefer.",
	}
	if v.Version != "" && v.Version == other.Version {
		f.Rule, f.Severity, f.Certain = duplicate, finding.Warning, true
		f.Evidence = fmt.Sprintf("Its file is an exact copy of that of %s, %s, and both are listed.", other.Name, other.Path)
	}
	switch more := compareUse(v, other); {
	case v.UsedByColleagues() && other.UsedByColleagues():
		f.Fix = "Keep both: colleagues use each."
	case more > 0:
		f.Fix = "If one is enough, keep this one."
	case more < 0:
		f.Fix = fmt.Sprintf("If one is enough, keep %s.", other.Name)
	}
	if v.Fires+v.FiresUnlogged+other.Fires+other.FiresUnlogged == 0 {
		f.Evidence += " Neither has fired."
	} else {
		f.Evidence += fmt.Sprintf(" This one fired %s, and the other %s.", firesText(v), firesText(other))
	}
	if f.Rule != duplicate && v.Editable() {
		f.Fix += " To have both, say in this description what sets it apart."
	}
	return f
}

func firesText(v *health.SkillHealth) string {
	fires := v.Fires + v.FiresUnlogged
	if v.FiresInWindow == fires {
		return times(fires)
	}
	return fmt.Sprintf("%s (%d recently)", times(fires), v.FiresInWindow)
}
