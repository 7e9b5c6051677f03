// Package linediff counts the lines that an edit or a patch adds and removes.
package linediff

import (
	"iter"
	"strings"

	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

// Count counts the lines that a replacement adds and removes. A line that only moves is neither.
func Count(before, after string) (added, removed int) {
	return CountSeq(Lines(before), Lines(after))
}

// Lines yields the lines of a text without their ends.
func Lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if !yield(strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

// CountSeq is Count for lines that are given one by one, or by their hashes.
func CountSeq[T comparable](before, after iter.Seq[T]) (added, removed int) {
	surplus := map[T]int{}
	for line := range before {
		surplus[line]--
	}
	for line := range after {
		surplus[line]++
	}
	for _, n := range surplus {
		added, removed = added+max(n, 0), removed+max(-n, 0)
	}
	return added, removed
}

// PatchEdits counts the lines of a patch as the model wrote it, which does not show what a deleted file held.
func PatchEdits(patch, dir, home string) (edits []evidence.Edit) {
	for line := range strings.Lines(patch) {
		verb, file, _ := strings.Cut(strings.TrimRight(line, "\r\n"), ": ")
		switch {
		case verb == "*** Add File", verb == "*** Update File", verb == "*** Delete File":
			edits = append(edits, evidence.Edit{Path: shell.Abs(file, dir, home)})
		case len(edits) == 0:
		case verb == "*** Move to":
			edits[len(edits)-1].Path = shell.Abs(file, dir, home)
		default:
			edits[len(edits)-1].Count(line)
		}
	}
	return edits
}
