package view

import (
	"testing"

	"example.com/st/evidence/finding"
	"example.com/st/evidence/lint"
)

func TestSARIFKeepsTextAsText(t *testing.T) {
	report := &lint.Report{Findings: []finding.Finding{
		{Rule: "broken-link", Severity: finding.Warning, File: "/r/a: b#/SKILL.md", Line: 3, Column: 2, Evidence: "See [it](https://example.com) {0}\x1b[2J.", Fix: "Mend /r/a."},
		{Rule: "long-body", Severity: finding.Info, File: "/elsewhere/SKILL.md", Line: 501, Column: 1},
	}}
	results := SARIF(report, "/r", true).Runs[0].Results
	if got, want := results[0].Message.Text, `See \[it\](https://example.com) {{0}}.`+"\nFix: Mend a."; got != want {
		t.Errorf("the message is %q, want %q", got, want)
	}
	for i, want := range []string{"warning ./a:%20b%23/SKILL.md", "note file:///elsewhere/SKILL.md"} {
		if got := results[i].Level + " " + results[i].Locations[0].Physical.Artifact.URI; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if run := SARIF(report, "/r", false).Runs[0]; len(run.Results) != 1 || len(run.Tool.Driver.Rules) != 1 {
		t.Errorf("a note is there without being asked for: %+v", run)
	}
}
