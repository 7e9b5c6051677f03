package diagnosis

import (
	"fmt"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/wording"
)

// kept tells of the use that a skill has without a fire, for which it is not pruned.
func (sc *skillCheck) kept() {
	if !sc.thorough {
		return
	}
	sc.keptAsCopy()
	if !sc.LastTouched.IsZero() {
		f := finding.Finding{
			Cause: evidence.Touched, Severity: finding.Info, Certain: true, Fix: "None needed.",
			Evidence: fmt.Sprintf("The model read or ran one of its files without loading the skill, last on %s.", day(sc.LastTouched)),
		}
		if sc.Status.Idle() && sc.Survey.Window.Contains(sc.LastTouched) {
			f.Evidence += " So st does not suggest switching it off."
		}
		sc.add(f)
	}
	if use := sc.Team; use != nil {
		f := finding.Finding{
			Cause: evidence.TeamUse, Severity: finding.Info, Certain: true, Fix: "None needed.",
			Evidence: fmt.Sprintf("The team's files show %d of %s using it since %s.", use.Colleagues, wording.Count(use.Reporting, "colleague"), use.Since),
		}
		if use.Read != "" {
			f.Evidence += fmt.Sprintf(" They were last read on %s.", use.Read)
		}
		if sc.Status.Idle() && sc.UsedByColleagues() {
			f.Evidence += " So st does not suggest switching it off."
		}
		sc.add(f)
	}
	for _, need := range sc.NeededBy {
		sc.add(finding.Finding{
			Cause: evidence.Needed, Severity: finding.Info, Fix: "None needed.", File: need.File, Line: need.Line,
			Evidence: fmt.Sprintf("It is %s, so st does not suggest switching it off.", need.Reason),
		})
	}
}

// keptAsCopy tells of the copy that stands in for a skill whose plugin is off.
func (sc *skillCheck) keptAsCopy() {
	own := sc.Health.KeptAs(sc.SkillHealth)
	for i := range sc.findings {
		if f := &sc.findings[i]; own != nil && f.Cause == evidence.TurnedOff {
			f.Evidence += fmt.Sprintf(" It is kept as your own skill %s, which has its history.", own.Name)
			f.Fix = fmt.Sprintf("Call it %s. To have the plugin back in place of the copy, run `%s`.", own.Name, st("on", sc.Plugin))
			f.Command = st("why", own.Name)
		}
	}
}
