package triggers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Thresholds is what a test must reach. A nil limit is not checked.
type Thresholds struct {
	MinRecall *float64
	// MaxFalse is a number of prompts, and MaxFalseShare a share of those that should not fire.
	MaxFalse      *int
	MaxFalseShare *float64
}

// ParseThresholds reads the values of --min-recall and --max-false. Either may be empty.
func ParseThresholds(minRecall, maxFalse string) (Thresholds, error) {
	thresholds := Thresholds{MinRecall: parseShare(minRecall)}
	if minRecall != "" && thresholds.MinRecall == nil {
		return thresholds, fmt.Errorf("--min-recall %q is not a share; write 0.8 or 80%%", minRecall)
	}
	if count, err := strconv.Atoi(maxFalse); err == nil && count >= 0 {
		thresholds.MaxFalse = &count
		return thresholds, nil
	}
	thresholds.MaxFalseShare = parseShare(maxFalse)
	if maxFalse != "" && thresholds.MaxFalseShare == nil {
		return thresholds, fmt.Errorf("--max-false %q is neither a count such as 1 nor a share such as 10%%", maxFalse)
	}
	return thresholds, nil
}

// parseShare reads 0.8 or 80%, and returns nil for anything that is not between none and all.
func parseShare(text string) *float64 {
	text, percent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(text, 64)
	if percent {
		value /= 100
	}
	if err == nil && value >= 0 && value <= 1 {
		return &value
	}
	return nil
}

// Judge checks each concluded test against the thresholds.
func (r *Results) Judge(limits Thresholds) {
	r.Passed = len(r.Tests) > 0
	for _, t := range r.Tests {
		t.Failures = limits.failures(t)
		r.Passed = r.Passed && len(t.Failures) == 0
	}
}

func (limits Thresholds) failures(t *Test) (failures []string) {
	if t.Errors == len(t.Prompts) {
		return []string{"no prompt has an outcome"}
	}
	switch {
	case limits.MinRecall == nil:
	case t.Recall == nil:
		failures = append(failures, "recall is unknown, as no should-fire prompt has an outcome")
	case *t.Recall < *limits.MinRecall:
		failures = append(failures, fmt.Sprintf("recall %d/%d is below %.4g%%", t.Fired, t.ShouldFire, 100**limits.MinRecall))
	}
	switch {
	case limits.MaxFalse == nil && limits.MaxFalseShare == nil:
	case t.ShouldNotFire == 0 && slices.ContainsFunc(t.Prompts, func(a Attempt) bool { return !a.ShouldTrigger }):
		failures = append(failures, "false fires are unknown, as no should-not prompt has an outcome")
	case limits.MaxFalse != nil && t.FalseFires > *limits.MaxFalse:
		failures = append(failures, fmt.Sprintf("false fires %d/%d are more than %d", t.FalseFires, t.ShouldNotFire, *limits.MaxFalse))
	case limits.MaxFalseShare != nil && float64(t.FalseFires)/float64(max(1, t.ShouldNotFire)) > *limits.MaxFalseShare:
		failures = append(failures, fmt.Sprintf("false fires %d/%d are more than %.4g%%", t.FalseFires, t.ShouldNotFire, 100**limits.MaxFalseShare))
	}
	return failures
}
