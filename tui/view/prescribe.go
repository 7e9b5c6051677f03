package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// shownOfGroup is how many findings of a group are spelt out; the rest are named.
const shownOfGroup = 3

// Prescriptions draws the ranked fixes. With all set it spells out every finding.
func Prescriptions(p *style.Page, prescriptions *diagnosis.Prescriptions, all bool) {
	for i, group := range prescriptions.Groups {
		Prescription(p, fmt.Sprintf("%d. ", i+1), group, all)
	}
	if len(prescriptions.Groups) == 0 {
		p.Textf("Nothing to fix.")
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
}

// Prescription draws one group, with its title after lead.
func Prescription(p *style.Page, lead string, group *diagnosis.Group, all bool) {
	p.Gap()
	p.Cells(lead, style.Cell{Text: group.Title, Look: &style.Heading}, style.Text("  "),
		severityCell(group.Severity), style.Dim(", "+group.Gain))
	indent, shown := strings.Repeat(" ", len(lead)), First(group.Findings, limitUnless(all, shownOfGroup))
	oneFix := !slices.ContainsFunc(shown, func(f finding.Finding) bool { return f.Fix != shown[0].Fix })
	for i := range shown {
		f := &shown[i]
		basis := f.Agent + onlyIf(!f.Certain || f.BeforeEdit, ", "+f.Basis())
		if f.Skill != "" {
			basis = " (" + basis + ")"
		}
		p.Cells(indent+"- ", style.Cell{Text: f.Skill, Look: &style.Bold}, style.Dim(basis), style.Text(": "+f.Evidence))
		if f.Line > 0 {
			p.Cells(indent+"  ", style.Dim(place(p, f)))
		}
		if !oneFix {
			p.Cells(indent+"  Fix: ", style.Text(f.Fix))
		}
	}
	if rest := skillsBeyond(group, len(shown)); len(rest) > 0 {
		p.Cells(indent+"- ", style.Text("also "+wording.Some(rest, 6)), style.Dim(" (--all)"))
	}
	if oneFix {
		p.Cells(indent+"Fix: ", style.Text(shown[0].Fix))
	}
	p.Command(indent+"Run: ", p.Shorten(group.Command))
}
