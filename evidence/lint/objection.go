package lint

import (
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// FaultBehind returns the index of the fault that an agent's objection is about, or -1.
func FaultBehind(faults []finding.Finding, objection finding.Finding) int {
	aboutBOM := strings.Contains(objection.Evidence, "BOM") || strings.Contains(objection.Evidence, "byte order mark")
	return slices.IndexFunc(faults, func(f finding.Finding) bool {
		switch f.Rule {
		case "bom":
			return aboutBOM
		case "no-frontmatter", "text-before-frontmatter", "unclosed-frontmatter", "utf-16":
			return true
		case LongDescription:
			return objection.Cause == evidence.CutShort || objection.Cause == f.Cause
		case "long-name":
			return objection.Line == f.Line
		}
		return f.Cause == objection.Cause && f.Rule != "bad-field"
	})
}

// Locate gives an agent's objection the place, rule and mechanical fix of the fault behind it.
func Locate(f, fault finding.Finding) finding.Finding {
	f.Rule, f.Line, f.Column, f.Edits, f.Document = fault.Rule, fault.Line, fault.Column, fault.Edits, fault.Document
	// A loader sees only bad YAML where a conflict or the body has run into the fields, and quotes would not mend that.
	overrun := f.Cause == evidence.InvalidYAML && (fault.Fix == fixConflict || fault.Rule == "unclosed-frontmatter")
	if fault.Edits != nil || fault.Rule == "text-before-frontmatter" || overrun {
		f.Fix = fault.Fix
	}
	// A loader that finds no frontmatter may notice only that there is no description.
	if f.Cause == evidence.BadDescription && fault.Cause == evidence.BadFrontmatter {
		f.Cause, f.Fix = fault.Cause, fault.Fix
		if !f.Repeated {
			f.Evidence = fault.Evidence + " " + f.Evidence
		}
	}
	return f
}
