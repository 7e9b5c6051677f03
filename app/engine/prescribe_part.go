package engine

import (
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/finding"
)

// PartOf narrows a plan to some of its groups, for PlanPrescriptions. The part has no forecast of the listing.
func (k *Skills) PartOf(all *diagnosis.Prescriptions, groups []*diagnosis.Group) *diagnosis.Prescriptions {
	part := &diagnosis.Prescriptions{Groups: groups, Health: all.Health}
	for _, group := range groups {
		if part.All = append(part.All, group.Findings...); group.SwitchesOff() {
			part.Off = all.Off
		}
	}
	// Weighing the fixes writes to the outcomes.
	for _, outcome := range all.After {
		part.After = append(part.After, new(*outcome))
	}
	part.Patch = finding.NewPatch(all.Health.Survey.Dir, part.All)
	k.weighFixes(part)
	part.After = nil
	return part
}
