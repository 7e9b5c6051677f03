package triggers

import (
	"fmt"
	"strconv"
	"strings"
)

// Gate is what a test must reach. A nil limit is not checked.
type Gate struct {
	MinRecall *float64
	// MaxFalse is a number of prompts, and MaxFalseShare a share of those that should not fire.
	MaxFalse      *int
	MaxFalseShare *float64
}

// ParseGate reads the values of --min-recall and --max-false. Either may be empty.
func ParseGate(minRecall, maxFalse string) (Gate, error) {
	gate := Gate{MinRecall: parseShare(minRecall)}
	if minRecall != "" && gate.MinRecall == nil {
		return gate, fmt.Errorf("--min-recall %q is not a share; write 0.8 or 80%%", minRecall)
	}
	if count, err := strconv.Atoi(maxFalse); err == nil && count >= 0 {
		gate.MaxFalse = &count
		return gate, nil
	}
	gate.MaxFalseShare = parseShare(maxFalse)
	if maxFalse != "" && gate.MaxFalseShare == nil {
		return gate, fmt.Errorf("--max-false %q is neither a count such as 1 nor a share such as 10%%", maxFalse)
	}
	return gate, nil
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
