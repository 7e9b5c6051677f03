package view

import (
	"cmp"
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/finding"
	"example.com/st/tui/style"
)

// Why draws each chain as a checklist, and ends with the next command.
func Why(p *style.Page, why *diagnosis.Why) {
	for i := range why.Chains {
		drawChain(p, &why.Chains[i])
	}
	whyPrompts(p, why)
	p.Gap()
	Problems(p, why.Problems)
	if why.Next.Command == "" {
		p.Cells("Next: ", style.Text(why.Next.Purpose))
		return
	}
	p.Next(why.Next.Command, why.Next.Purpose)
}

// drawChain draws the stages that one skill must pass in one agent. It stops after the last of which anything is known.
func drawChain(p *style.Page, chain *diagnosis.Chain) {
	p.Gap()
	heading := []style.Cell{{Text: chain.Skill + " in " + chain.Title, Look: &style.Heading}}
	if chain.Status != "" {
		heading = append(heading, style.Text(": "), style.Status(chain.Status))
	}
	p.Cells("", heading...)
	steps := chain.Steps
	for len(steps) > 1 && steps[len(steps)-1].State == diagnosis.Unreached && len(steps[len(steps)-1].Findings) == 0 {
		steps = steps[:len(steps)-1]
	}
	for _, step := range steps {
		label := string(step.Stage)
		if step.Note != "" {
			label = fmt.Sprintf("%-18s ", label)
		}
		p.Cells("  "+stepMark(step.State).String()+" "+label, style.Dim(p.Path(step.Note)))
		for i := range step.Findings {
			drawFinding(p, "      ", &step.Findings[i])
		}
	}
}

// stepMark shows a stage's state by a sign, and also by colour.
func stepMark(state diagnosis.StageState) style.Cell {
	switch state {
	case diagnosis.Passed:
		return style.Cell{Text: "✓", Look: &style.Good}
	case diagnosis.Weak:
		return style.Cell{Text: "!", Look: &style.Warn}
	case diagnosis.Broken:
		return style.Cell{Text: "✗", Look: &style.Bad}
	case diagnosis.Unknown:
		return style.Dim("?")
	default:
		return style.Dim("·")
	}
}

// SeverityLook is the colour of a severity.
func SeverityLook(severity finding.Severity) *lipgloss.Style {
	return cmp.Or(style.Looks[finding.Severity]{finding.Error: &style.Bad, finding.Warning: &style.Warn}[severity], &style.Idle)
}

func severityCell(severity finding.Severity) style.Cell {
	return style.Cell{Text: string(severity), Look: SeverityLook(severity)}
}

func drawFinding(p *style.Page, indent string, f *finding.Finding) {
	p.Cells(indent, style.Text(f.Evidence+" "), style.Cell{Text: "[" + string(f.Cause) + ", " + f.Basis() + "]", Look: SeverityLook(f.Severity)})
	if at := place(p, f); at != "" {
		p.Cells(indent, style.Dim(at))
	}
	if f.NeedsFix() {
		p.Cells(indent+"Fix: ", style.Text(f.Fix))
	}
}

// place is where a finding's evidence lies, unless its words say so or it is simply the skill's file.
func place(p *style.Page, f *finding.Finding) string {
	switch {
	case f.Column > 1:
		return fmt.Sprintf("%s:%d:%d", p.Path(f.File), f.Line, f.Column)
	case f.Line > 0:
		return fmt.Sprintf("%s:%d", p.Path(f.File), f.Line)
	case f.File == f.Path || strings.Contains(f.Evidence, f.File):
		return ""
	}
	return p.Path(f.File)
}
