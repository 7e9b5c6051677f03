// Package diagnosis owns the rules that say why a skill does not fire. Why and Prescribe are two
// views of their findings. A finding is certain only where files or logs prove it; any other is unconfirmed.
package diagnosis

import (
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/wording"
)

// The rules that other rules refer to.
const (
	allNameOnly    = "descriptions-omitted" // the agent describes no skill to its model
	useUnknown     = "use-unknown"          // the skill's status is unknown
	tiedToPlugin   = "tied-to-plugin"       // an unused skill has no switch of its own
	aliasTaken     = "alias-taken"          // another skill has this one's bare name
	liveTest       = "live-test"            // the result of a test through the real agent
	fittingPrompts = "fitting-prompts"      // prompts matched the skill, and it was not chosen or would not be
	ownCondition   = "own-condition"        // the skill's file asks to be listed only at times
	duplicate      = "duplicate"            // another listed skill has the same content
)

func hasCause(findings []finding.Finding, causes ...evidence.Cause) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return slices.Contains(causes, f.Cause) })
}

// st writes one of st's own commands.
func st(words ...string) string { return "st " + wording.ShellCommand(words...) }

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return wording.Count(n, "time")
}

func day(t time.Time) string { return t.Local().Format(time.DateOnly) }
