// Package style owns how things look on a terminal: the theme, the wording of
// numbers and times, and tables. Printed reports and the TUI share it.
package style

import (
	"charm.land/lipgloss/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// The theme uses the terminal's own palette, so it reads on light and dark backgrounds.
var (
	Plain   = lipgloss.NewStyle()
	Bold    = Plain.Bold(true)
	Faint   = Plain.Faint(true)
	Good    = Plain.Foreground(lipgloss.Green)
	Warn    = Plain.Foreground(lipgloss.Yellow)
	Bad     = Plain.Foreground(lipgloss.Red)
	Idle    = Plain.Foreground(lipgloss.Blue)
	Odd     = Plain.Foreground(lipgloss.Magenta)
	Accent  = Plain.Foreground(lipgloss.Cyan)
	Heading = Bold
	// Selected is the row under the cursor, and Picked the column that a list is sorted by.
	Selected = Plain.Reverse(true)
	Picked   = Accent.Underline(true)
)

// Status shows a status by its word, and also by colour.
func Status(status health.Status) Cell {
	look := Faint
	switch status {
	case health.StatusHealthy:
		look = Good
	case health.StatusMisfiring, health.StatusUnknown:
		look = Warn
	case health.StatusDormant, health.StatusNeverFired:
		look = Idle
	case health.StatusBroken:
		look = Bad
	case health.StatusOrphan:
		look = Odd
	case health.StatusDisabled, health.StatusShadowed:
	}
	return Cell{string(status), &look}
}

// Outcome shows how a call or a turn ended.
func Outcome(outcome evidence.Outcome) Cell {
	look := Faint
	switch outcome {
	case evidence.Success:
		look = Good
	case evidence.Failed:
		look = Bad
	case evidence.Aborted:
		look = Warn
	case evidence.Running:
		look = Accent
	case evidence.Unknown:
	}
	return Cell{string(outcome), &look}
}

// Verdict shows the judgement of a run, or of a row of its matrix.
func Verdict(verdict evidence.Verdict) Cell {
	look := Faint
	switch verdict {
	case evidence.VerdictPass, evidence.VerdictCaptured:
		look = Good
	case evidence.VerdictWarning, evidence.VerdictInterrupted, evidence.VerdictUnverified:
		look = Warn
	case evidence.VerdictError:
		look = Bad
	case evidence.VerdictRunning:
		look = Accent
	case evidence.VerdictDiscovered, evidence.VerdictUnattributed, evidence.VerdictNoSkill:
	}
	return Cell{string(verdict), &look}
}
