package lint

import (
	"fmt"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/skilldoc"
)

// adviseLines is the length of file that the specification advises to stay under.
const adviseLines = 500

// BrokenLinks finds the references that lead nowhere. A path in backticks may be the
// project's, or a file that the skill writes, so it is a lead, and only if its folder is the skill's.
func BrokenLinks(d *skilldoc.Document) []finding.Finding {
	var findings []finding.Finding
	for _, ref := range d.References {
		if !ref.Missing || !ref.Linked && ref.FolderMissing {
			continue
		}
		f := finding.Finding{
			Cause: evidence.BrokenLink, Severity: finding.Warning, Certain: true, File: d.Path, Line: ref.Line, Column: ref.Column,
			Evidence: fmt.Sprintf("The link to %s leads nowhere from this file's folder.", ref.Path), Fix: "Add the file, or correct the path.",
		}
		if !ref.Linked {
			f.Severity, f.Certain, f.Evidence = finding.Info, false, fmt.Sprintf("The body names %s, which the skill's folder lacks.", ref.Path)
		}
		findings = append(findings, f)
	}
	return findings
}

// TriggersInBody finds a section on when to use the skill, where the description says nothing of that.
func TriggersInBody(d *skilldoc.Document, description string) []finding.Finding {
	if hasTriggerWording(description) {
		return nil
	}
	for number, line := range d.Prose() {
		if line[0] != '#' {
			continue
		}
		heading := strings.Trim(line, "#: \t\n")
		if words := strings.ToLower(heading); words == "triggers" || strings.HasPrefix(words, "trigger phrase") || strings.HasPrefix(words, "trigger word") ||
			strings.HasPrefix(words, "when to use") || strings.HasPrefix(words, "when to activate") || words == "use when" {
			return []finding.Finding{{
				Cause: evidence.UnknownKey, Rule: TriggersInBodyRule, Stage: finding.Chosen, Severity: finding.Info, File: d.Path, Line: number, Column: 1,
				Evidence: fmt.Sprintf("When to use the skill is said under %q in the body, which the model sees only after it has chosen the skill.", heading),
				Fix:      "Put the gist of that section into the description.",
			}}
		}
	}
	return nil
}

func longBody(d *skilldoc.Document) []finding.Finding {
	lines := strings.Count(d.Text, "\n")
	if lines <= adviseLines {
		return nil
	}
	return []finding.Finding{{
		Cause: evidence.BodyLost, Rule: "long-body", Severity: finding.Info, File: d.Path, Line: adviseLines + 1, Column: 1,
		Evidence: fmt.Sprintf("The file has %d lines, and the specification advises under %d. Every fire loads all of it, and compaction may keep only the start.", lines, adviseLines),
		Fix:      "Move detail into files under references/.",
	}}
}
