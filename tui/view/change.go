package view

import (
	"strings"

	"example.com/st/tui/style"
)

// FileChange previews a change to one file, given as lines that start as those of a diff do.
func FileChange(p *style.Page, path string, creates, removes bool, lines []string) {
	fate := ""
	if creates {
		fate = " (new file)"
	} else if removes {
		fate = " (removed)"
	}
	p.Gap()
	p.Cells("", style.Cell{Text: p.Path(path), Look: &style.Heading}, style.Dim(fate))
	diffLines(p, lines)
}

// diffLines draws lines that start as those of a diff do.
func diffLines(p *style.Page, lines []string) {
	for _, line := range lines {
		cell := style.Text(strings.TrimSuffix(line, "\r"))
		switch {
		case strings.HasPrefix(line, "+"):
			cell.Look = &style.Good
		case strings.HasPrefix(line, "-"):
			cell.Look = &style.Bad
		case strings.HasPrefix(line, "@"):
			cell.Look = &style.Faint
		}
		p.Cells("  ", cell)
	}
}

// Diff draws the hunks of a unified diff of one file.
func Diff(p *style.Page, diff string) {
	if _, hunks, ok := strings.Cut(diff, "\n@@"); ok {
		diffLines(p, strings.Split("@@"+strings.TrimSuffix(hunks, "\n"), "\n"))
	}
}
