package agents

import "strings"

// CountChanges counts the lines that a replacement adds and removes. A line that only moves is neither.
func CountChanges(before, after string) (added, removed int) {
	surplus := map[string]int{}
	for line := range strings.Lines(before) {
		surplus[strings.TrimRight(line, "\r\n")]--
	}
	for line := range strings.Lines(after) {
		surplus[strings.TrimRight(line, "\r\n")]++
	}
	for _, n := range surplus {
		added, removed = added+max(n, 0), removed+max(-n, 0)
	}
	return added, removed
}
