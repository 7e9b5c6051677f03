package view

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/st/evidence/finding"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Lint draws a line for each fault in the form path:line:col, with paths relative to
// dir. What agents make of a fault, and its fix, are indented below it.
// Editors and CI read those lines, so they are never wrapped.
func Lint(p *style.Page, lint *lint.Report, dir string) { drawLint(p, lint, dir, false) }

// LintWrapped is Lint for a screen, where no program reads the lines and none may pass the edge.
func LintWrapped(p *style.Page, lint *lint.Report, dir string) { drawLint(p, lint, dir, true) }

func drawLint(p *style.Page, lint *lint.Report, dir string, wrap bool) {
	lintFaults(p, lint, dir, wrap)
	if len(lint.Files) > 0 {
		p.Gap()
		look := style.Good
		if !lint.Passed {
			look = style.Bad
		}
		p.Styledf(look, "%s", lintSummary(lint))
	}
}

func lintFaults(p *style.Page, lint *lint.Report, dir string, wrap bool) {
	relative := relativeTo(dir)
	for _, fault := range lint.Faults() {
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

func lintSummary(lint *lint.Report) string {
	most := 0
	for _, tokens := range lint.Tokens {
		most = max(most, tokens)
	}
	return fmt.Sprintf("%s, %s and %s. The listing takes up to %s tokens.",
		wording.Count(len(lint.Files), "skill"), wording.Count(lint.Errors, "error"), wording.Count(lint.Warnings, "warning"), style.Number(most))
}

// Annotations writes the findings as GitHub's workflow commands, with paths from the top
// of the checkout, or from dir outside one.
func Annotations(lint *lint.Report, top, dir string) string {
	relative := relativeTo(cmp.Or(top, dir))
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, fault := range lint.Faults() {
		f, texts := fault[0], textsOf(fault, func(f finding.Finding) string { return f.Evidence })
		level := cmp.Or(onlyIf(f.Severity == finding.Info, "notice"), string(f.Severity))
		fmt.Fprintf(&out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", level, property.Replace(style.Clean(relative.Replace(f.File))), f.Line, f.Column,
			f.Rule, message.Replace(style.Clean(relative.Replace(strings.Join(texts, "\n")+"\nFix: "+f.Fix))))
	}
	if len(lint.Files) > 0 {
		out.WriteString(lintSummary(lint) + "\n")
	}
	return out.String()
}
