// Package style owns how things look on a terminal: the theme, the wording of
// numbers and times, and tables. Printed reports and the TUI share it.
package style

import (
	"cmp"

	"charm.land/lipgloss/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// Green, red and magenta are the terminal's own. Its yellow and cyan are weak on light backgrounds, and its blue on dark ones.
var (
	Plain   = lipgloss.NewStyle()
	Bold    = Plain.Bold(true)
	Faint   = Plain.Faint(true)
	Good    = Plain.Foreground(lipgloss.Green)
	Warn    = Plain.Foreground(shade{light: 94, dark: 179, either: 130, basic: lipgloss.Yellow})
	Bad     = Plain.Foreground(lipgloss.Red)
	Idle    = Plain.Foreground(shade{light: 26, dark: 111, either: 63, basic: lipgloss.BrightBlue})
	Odd     = Plain.Foreground(lipgloss.Magenta)
	Accent  = Plain.Foreground(shade{light: 24, dark: 80, either: 30, basic: lipgloss.Cyan})
	Heading = Bold
	// Picked is the column that a list is sorted by.
	Picked = Accent.Underline(true)
)

// Looks gives some words of a kind a look each. The others are faint.
type Looks[Word ~string] map[Word]*lipgloss.Style

// Cell shows a word in its look.
func (l Looks[Word]) Cell(word Word) Cell { return Cell{string(word), cmp.Or(l[word], &Faint)} }

func (l Looks[Word]) paintEach(text string) (painted string) {
	for _, sign := range text {
		painted += l.Cell(Word(sign)).String()
	}
	return painted
}

// Status shows a status by its word, and also by colour.
func Status(status health.Status) Cell {
	return Looks[health.Status]{
		health.StatusHealthy: &Good, health.StatusMisfiring: &Warn, health.StatusUnknown: &Warn,
		health.StatusDormant: &Idle, health.StatusNeverFired: &Idle, health.StatusBroken: &Bad, health.StatusOrphan: &Odd,
	}.Cell(status)
}

// Outcome shows how a call or a turn ended.
func Outcome(outcome evidence.Outcome) Cell {
	return Looks[evidence.Outcome]{evidence.Success: &Good, evidence.Failed: &Bad, evidence.Aborted: &Warn, evidence.Running: &Accent}.Cell(outcome)
}

// Verdict shows the judgement of a run, or of a row of its matrix.
func Verdict(verdict evidence.Verdict) Cell {
	if verdict == evidence.VerdictError {
		// Nothing failed: the model's word and the evidence disagree.
		return Cell{"mismatch", &Bad}
	}
	return Looks[evidence.Verdict]{
		evidence.VerdictPass: &Good, evidence.VerdictCaptured: &Good, evidence.VerdictRunning: &Accent, evidence.VerdictWorking: &Accent,
		evidence.VerdictWarning: &Warn, evidence.VerdictInterrupted: &Warn, evidence.VerdictUnverified: &Warn,
	}.Cell(verdict)
}
