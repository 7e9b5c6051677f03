package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// speltOut is how many findings of a group are spelt out; the rest are named. An error or a pair of skills has its own
// story, and of the others one stands for all.
func speltOut(group *diagnosis.Group) int {
	const most = 3
	ordinary := slices.IndexFunc(group.Findings, func(f finding.Finding) bool {
		return (f.Severity != finding.Error || f.Upstream) && f.Cause != evidence.Redundant && f.Path != ""
	})
	if ordinary < 0 {
		return most
	}
	return min(max(ordinary, 1), most)
}

// Prescriptions draws the plan for a skill, or for all: what it comes to, its steps, and the state after it.
// With all set it spells out every finding.
func Prescriptions(p *style.Page, prescriptions *diagnosis.Prescriptions, skill string, all bool) {
	mechanical := planSummary(p, prescriptions)
	for i, group := range prescriptions.Groups {
		Prescription(p, fmt.Sprintf("%d. ", i+1), group, all)
	}
	rewrites(p, prescriptions)
	p.Gap()
	for _, agent := range slices.Sorted(maps.Keys(prescriptions.PromptHooks)) {
		if hook := prescriptions.PromptHooks[agent]; hook.Exists {
			p.Styledf(style.Faint, "A %s hook of %s runs on every prompt: %s", hook.Event, agent, hook.File)
		}
	}
	Evidence(p, prescriptions.Agents, prescriptions.Window, prescriptions.Problems)
	if len(prescriptions.Agents) == 0 {
		p.Textf("No coding agent found. `st lint` checks skills without one.")
	}
	if !mechanical {
		Outcomes(p, prescriptions.After, "The plan leaves the listing as it is")
		return
	}
	Outcomes(p, prescriptions.After, "After the plan")
	p.Next(wording.ShellCommand(slices.DeleteFunc([]string{"st", "prescribe", skill, "--apply"}, func(word string) bool { return word == "" })...), "previews the changes, and asks")
}

// planSummary says what the plan comes to, and reports whether st can make any of it.
func planSummary(p *style.Page, prescriptions *diagnosis.Prescriptions) (mechanical bool) {
	var parts []string
	if n := len(health.Folders(prescriptions.Off, false)); n > 0 {
		parts = append(parts, "prune "+wording.Count(n, "unused skill"))
	}
	if n := len(prescriptions.Fixes); n > 0 {
		parts = append(parts, "repair "+wording.Count(n, "file"))
	}
	yours := 0
	for _, group := range prescriptions.Groups {
		if !group.SwitchesOff() && slices.ContainsFunc(group.Findings, func(f finding.Finding) bool { return !f.Mechanical() }) {
			yours++
		}
	}
	switch {
	case len(prescriptions.Groups) == 0:
		p.Textf("Nothing to fix.")
	case len(parts) == 0:
		p.Styledf(style.Bold, "The plan has %s for you to take by hand.", wording.Count(len(prescriptions.Groups), "step"))
	default:
		p.Styledf(style.Bold, "st can %s.%s", wording.List(parts), onlyIf(yours > 0, " That leaves "+wording.Count(yours, "step")+" for you to take by hand."))
		for _, o := range prescriptions.After {
			if o.Rounded() != 0 || o.Regained > 0 {
				p.Textf("In %s that %s%s.", o.Title, o.Saving, onlyIf(len(parts) > 1, ", repairs included"))
			}
		}
	}
	return len(parts) > 0
}

// Outcomes draws each agent's listing as a change leaves it.
func Outcomes(p *style.Page, after []*diagnosis.Outcome, heading string) {
	after = slices.DeleteFunc(slices.Clone(after), func(o *diagnosis.Outcome) bool { return o.Guessed || o.Skills+o.SkillsBefore == 0 })
	if len(after) > 0 {
		p.Headingf("%s", heading)
	}
	for _, o := range after {
		text := "lists " + wording.Count(o.Skills, "skill") + onlyIf(o.Skills != o.SkillsBefore, fmt.Sprintf(" in place of %d", o.SkillsBefore))
		text += onlyIf(o.Rounded() != 0 || o.Regained > 0, ", which "+o.String())
		switch {
		case len(o.Short) > 0:
			text += fmt.Sprintf(". The descriptions of %d still do not fit, and you use these among them: %s", o.NotInFull, wording.Some(o.Short, 4))
			text += onlyIf(o.Setting != "", ". To make room for these, "+o.Setting+diagnosis.WhichAdds(o.SettingTokens))
		case o.NotInFull > 0:
			text += fmt.Sprintf(". The descriptions of the skills that you use fit, but those of %d others do not", o.NotInFull)
		}
		p.Cells("  ", style.Text(o.Title+" "+text+"."))
	}
}

// Prescription draws one group, with its title after lead.
func Prescription(p *style.Page, lead string, group *diagnosis.Group, all bool) {
	p.Gap()
	p.Cells(lead, style.Cell{Text: group.Title, Look: &style.Heading}, style.Text("  "),
		severityCell(group.Severity), style.Dim(", "+group.Gain))
	indent, shown := strings.Repeat(" ", len(lead)), First(group.Findings, limitUnless(all, speltOut(group)))
	oneFix := !slices.ContainsFunc(group.Findings, func(f finding.Finding) bool { return f.Fix != shown[0].Fix })
	for i := range shown {
		f := &shown[i]
		basis := f.Agent + onlyIf(!f.Certain || f.BeforeEdit, ", "+f.Basis())
		if f.Skill != "" {
			basis = " (" + basis + ")"
		}
		further := onlyIf(f.Further > 0, fmt.Sprintf(" (`st why` has %d more)", f.Further))
		p.Cells(indent+"- ", style.Cell{Text: f.Skill, Look: &style.Bold}, style.Dim(basis), style.Text(": "+f.Evidence), style.Dim(further))
		if f.Line > 0 && (all || f.Severity == finding.Error) {
			p.Cells(indent+"  ", style.Dim(place(p, f)))
		}
		if !oneFix {
			p.Cells(indent+"  Fix: ", style.Text(f.Fix))
		}
	}
	if rest := skillsBeyond(group, len(shown)); len(rest) > 0 {
		p.Cells(indent+"- ", style.Text("also "+wording.Some(rest, 4)), style.Dim(" (--all gives the details)"))
	}
	if oneFix {
		p.Cells(indent+"Fix: ", style.Text(shown[0].Fix))
	}
	p.Command(indent+"Run: ", p.Shorten(group.Command))
}
