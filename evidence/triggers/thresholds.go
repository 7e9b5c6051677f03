package triggers

import (
	"fmt"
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
