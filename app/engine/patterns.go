package engine

import (
	"errors"
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/patterns"
)

// Patterns finds the workflows that recur, and turns them into skills.
type Patterns struct {
	*Machine
	scanner *Scanner
}

// Mine finds the workflows in logs, and in those of the hooks' hook calls that are wanted. It opens no skill.
func (p *Patterns) Mine(logs []*evidence.Log, wanted func(*evidence.Log) bool, window evidence.Window, settings patterns.Settings) (*patterns.Report, error) {
	window.Days = settings.LookbackDays
	recent := slices.DeleteFunc(slices.Clone(logs), func(log *evidence.Log) bool {
		return log.Cursor.Modified != 0 && log.Written().Before(window.Start()) && log.Started.Before(window.Start())
	})
	stepLogs, problems, err := p.scanner.StepLogs(recent)
	if err != nil {
		return nil, err
	}
	unkept := p.Store.DrainHookCalls()
	hookCalls, err := p.Store.HookCalls()
	if err != nil {
		return nil, err
	}
	unlogged, spare := patterns.Unlogged(hookCalls, logs)
	if unkept = errors.Join(unkept, p.Store.DropHookCalls(spare)); unkept != nil {
		problems = append(problems, unsaved(unkept))
	}
	unlogged = slices.DeleteFunc(unlogged, func(t *evidence.StepLog) bool { return !wanted(t.Log) })
	report := patterns.Mine(append(stepLogs, unlogged...), window, settings)
	report.Problems = problems
	return report, nil
}

// mineQuietly notes the patterns that are to be announced. Nobody waits for it, or hears of a failure.
func (p *Patterns) mineQuietly(logs []*evidence.Log, settings patterns.Settings) {
	report, err := p.Mine(logs, func(*evidence.Log) bool { return true }, evidence.Window{Now: time.Now()}, settings)
	if err == nil && len(report.Patterns) > 0 {
		_ = p.Store.ChangePatternRecords(report.Unannounced)
	}
}
