package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence/finding"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Lint draws a line for each fault in the form path:line:col, with paths relative to
// dir. What agents make of a fault, and its fix, are indented below it.
// Editors and CI read those lines, so they are never wrapped. Notes are left out unless asked for.
func Lint(p *style.Page, lint *lint.Report, dir string, notes bool) {
	drawLint(p, lint, dir, notes, false)
}

// LintWrapped is Lint with notes for a screen, where no program reads the lines and none may pass the edge.
func LintWrapped(p *style.Page, lint *lint.Report, dir string) { drawLint(p, lint, dir, true, true) }

func drawLint(p *style.Page, lint *lint.Report, dir string, notes, wrap bool) {
	lintFaults(p, shownFaults(lint, notes), dir, wrap)
	if len(lint.Files) > 0 {
		p.Gap()
		look := style.Good
		if !lint.Passed {
			look = style.Bad
		}
		p.Styledf(look, "%s", lintSummary(lint, notes))
	}
}

func shownFaults(lint *lint.Report, notes bool) [][]finding.Finding {
	return slices.DeleteFunc(lint.Faults(), func(fault []finding.Finding) bool { return !notes && fault[0].Severity == finding.Info })
}

// faultText is what is wrong, what agents make of it, and the fix, each on a line.
func faultText(fault []finding.Finding, relative *strings.Replacer) string {
	texts := textsOf(fault, func(f finding.Finding) string { return f.Evidence })
	return style.Clean(relative.Replace(strings.Join(texts, "\n") + "\nFix: " + fault[0].Fix))
}

func lintFaults(p *style.Page, faults [][]finding.Finding, dir string, wrap bool) {
	relative := relativeTo(dir)
	for _, fault := range faults {
		f := fault[0]
		at, severity := fmt.Sprintf("%s:%d:%d: ", style.Line(relative.Replace(f.File)), f.Line, f.Column), severityCell(f.Severity)
		text, rule := ": "+style.Line(relative.Replace(f.Evidence))+" ", style.Dim("["+f.Rule+"]")
		if wrap {
			p.Cells("", style.Text(at), severity, style.Text(text), rule)
		} else {
			p.Lines = append(p.Lines, at+severity.String()+text+rule.String())
		}
		for _, repeat := range fault[1:] {
			p.Cells("    "+repeat.Agent+": ", style.Text(relative.Replace(repeat.Evidence)))
		}
		p.Cells("    fix: ", style.Text(relative.Replace(f.Fix)))
	}
}

func relativeTo(dir string) *strings.Replacer {
	if dir == "/" {
		return strings.NewReplacer()
	}
	return strings.NewReplacer(dir+"/", "")
}

func lintSummary(lint *lint.Report, notes bool) string {
	most, skills, commands := 0, 0, 0
	for _, tokens := range lint.Tokens {
		most = max(most, tokens)
	}
	for _, file := range lint.Files {
		switch {
		case file.CopyOf != "" || file.DeadLink:
		case file.Command:
			commands++
		default:
			skills++
		}
	}
	text := wording.Count(skills, "skill") + onlyIf(commands > 0, ", "+wording.Count(commands, "command"))
	text += fmt.Sprintf(", %s and %s. The listing takes up to %s tokens.", wording.Count(lint.Errors, "error"), wording.Count(lint.Warnings, "warning"), style.Number(most))
	return text + onlyIf(lint.Earlier > 0, " Left out as not new: "+wording.Count(lint.Earlier, "finding")+".") +
		onlyIf(!notes && lint.Notes > 0, " --all shows "+wording.Count(lint.Notes, "note")+".")
}

// Annotations writes the findings as GitHub's workflow commands, with paths from top.
func Annotations(lint *lint.Report, top string, notes bool) string {
	relative := relativeTo(top)
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, fault := range shownFaults(lint, notes) {
		f := fault[0]
		level := cmp.Or(onlyIf(f.Severity == finding.Info, "notice"), string(f.Severity))
		fmt.Fprintf(&out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", level, property.Replace(style.Clean(relative.Replace(f.File))), f.Line, f.Column,
			f.Rule, message.Replace(faultText(fault, relative)))
	}
	if len(lint.Files) > 0 {
		out.WriteString(lintSummary(lint, notes) + "\n")
	}
	return out.String()
}
