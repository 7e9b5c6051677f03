package view

import (
	"cmp"

	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// First returns the first n items, or all for 0, as --limit does.
func First[T any](items []T, n int) []T {
	if n <= 0 {
		return items
	}
	return items[:min(n, len(items))]
}

// Last is First for the end of a list.
func Last[T any](items []T, n int) []T { return items[len(items)-len(First(items, n)):] }

// limitUnless is a limit that --all lifts.
func limitUnless(all bool, limit int) int {
	if all {
		return 0
	}
	return limit
}

// shownOf ends a list of the newest items with how many there are, and where: "3 runs of 2 jobs."
func shownOf(p *style.Page, shown, total int, noun, where string) {
	if shown < total {
		p.Textf("The newest %d of %s %s; --limit 0 shows all.", shown, wording.Count(total, noun), where)
	} else {
		p.Textf("%s %s.", wording.Count(total, noun), where)
	}
}

// leftOut says how many items a limit has left out, if any. The format takes their number.
func leftOut(p *style.Page, format string, more int) {
	if more > 0 {
		p.Styledf(style.Faint, format, more)
	}
}

// moreRows says how many rows a short table lacks, if any, and how to see them.
func moreRows(p *style.Page, more int) {
	leftOut(p, "and %d more ("+cmp.Or(p.ShowAllKey, "--all")+" lists them)", more)
}
