package view

import (
	"cmp"
	"strings"

	"example.com/st/tui/style"
)

// FileChange previews a change to one file, given as lines that start as those of a diff do.
func FileChange(p *style.Page, path string, creates, removes bool, lines []string) {
	state := cmp.Or(onlyIf(creates, " (new file)"), onlyIf(removes, " (removed)"))
	p.Gap()
	p.Cells("", style.Cell{Text: p.Path(path), Look: &style.Heading}, style.Dim(state))
	diffLines(p, lines)
}

// diffLines draws lines that start as those of a diff do.
func diffLines(p *style.Page, lines []string) {
	looks := style.Looks[string]{"+": &style.Good, "-": &style.Bad, "@": &style.Faint}
	for _, line := range lines {
		p.Cells("  ", style.Cell{Text: strings.TrimSuffix(line, "\r"), Look: looks[line[:min(1, len(line))]]})
	}
}

// Diff draws the hunks of a unified diff of one file.
func Diff(p *style.Page, diff string) {
	if _, hunks, ok := strings.Cut(diff, "\n@@"); ok {
		Patch(p, "@@"+hunks)
	}
}

// Patch draws a unified diff of any number of files.
func Patch(p *style.Page, diff string) {
	if diff != "" {
		diffLines(p, strings.Split(strings.TrimSuffix(diff, "\n"), "\n"))
	}
}
