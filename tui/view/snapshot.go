package view

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/st/evidence/runs"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Checkout says what a run's checkout was at.
func Checkout(p *style.Page, s *runs.Snapshot) {
	changed := textsOf(s.Changes, func(change runs.GitStatusLine) string { return change.Path })
	if s.Top == "" {
		p.Styledf(style.Faint, "The run was outside git.")
	} else if s.Branch != "" {
		p.Styledf(style.Faint, "On %s at %s; uncommitted: %s.", s.Branch, cmp.Or(s.Head[:min(8, len(s.Head))], "no commit"), cmp.Or(wording.Some(changed, 2), "nothing"))
	}
	notices(p, s.Notices...)
}

// AnnotatedFile draws a file as a run saw it, with + on uncommitted lines and - on those removed since the commit.
func AnnotatedFile(p *style.Page, file *runs.AnnotatedFile) {
	p.Cells("", style.Cell{Text: p.Path(file.Path), Look: &style.Bold}, style.Dim(" ("+string(file.State)+")"))
	width := len(strconv.Itoa(len(file.Lines)))
	for _, line := range file.Lines {
		number, mark, text := strconv.Itoa(line.Number), " ", style.Text(strings.ReplaceAll(line.Text, "\t", "    "))
		if line.Number == 0 {
			number, mark, text.Look = "", "-", &style.Bad
		} else if line.Uncommitted {
			mark, text.Look = "+", &style.Good
		}
		p.Cells(style.Faint.Render(fmt.Sprintf("%*s", width, number))+" "+style.Cell{Text: mark, Look: text.Look}.String()+" ", text)
	}
	if file.Cut {
		p.Styledf(style.Warn, "Only the first 200 KiB of this file were kept.")
	}
}
