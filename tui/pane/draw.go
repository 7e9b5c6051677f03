package pane

import (
	"fmt"
	"slices"
	"strings"

	"example.com/st/tui/style"
)

const (
	// A preview beside the table needs a terminal this wide, and takes at least minPreview columns of it.
	previewFrom, minPreview = 140, 50
	// A preview below the table needs so many lines that the rows leave free.
	previewLines = 7
	// fitSample is how many rows of a long list decide the widths of its columns.
	fitSample = 2500
	noteLines = 3
)

// gutter is the columns for the cursor and the mark.
func (l *List) gutter() int {
	if l.Boxes {
		return len("> [x] ")
	}
	return 2
}

// Draw implements Screen.
func (l *List) Draw(page style.Page, height int) []string {
	selected := l.Selected()
	var head []string
	if l.Head != nil {
		head = indented(page, func(p *style.Page) { l.Head(p, selected) }, height/2)
		if len(head) > 0 && height > 24 {
			head = append(head, "")
		}
	}
	height -= len(head)
	l.drawn, l.preview.shown = listPlaces{top: len(head), width: page.Width}, nil
	switch {
	case l.Len == 0:
		return append(head, indented(page, func(p *style.Page) { p.Cells("", style.Text(l.Empty), style.Dim(" "+l.Foot)) }, height)...)
	case l.hasPreview() && page.Width >= previewFrom:
		return append(head, l.drawBeside(page, height)...)
	}
	return append(head, l.drawAbove(page, height)...)
}

// drawAbove gives the lines that the rows do not need to the preview, or else a few to the note.
// Those keep one height, so that the table does not jump as the cursor moves or the filter changes.
func (l *List) drawAbove(page style.Page, height int) []string {
	l.fit(page.Width - l.gutter() - 1)
	var below []string
	switch free := height - l.wholeHeight(height); {
	case l.hasPreview() && free >= previewLines:
		below = make([]string, free)
		copy(below, l.drawPreview(page, page.Width, free))
	case l.Note != nil && height >= 10:
		below = make([]string, max(free, min(max(noteLines, height/5), 8)))
		if selected := l.Selected(); selected >= 0 {
			copy(below, indented(page, func(p *style.Page) { l.Note(p, selected) }, len(below)))
		}
	}
	return slices.Concat(l.drawTable(page.Width, height-len(below), len(below) > 0), below)
}

// wholeHeight is how many lines the table takes with all its rows, up to a limit.
func (l *List) wholeHeight(limit int) int {
	lines := len(l.drawTitles()) + l.Len + min(len(l.Foot), 1) + 1
	for i := 0; l.Group != nil && i < l.Len && lines < limit; i++ {
		if i == 0 || l.Group(i) != l.Group(i-1) {
			lines++
		}
	}
	return min(lines, limit)
}

func (l *List) drawBeside(page style.Page, height int) []string {
	l.fit(page.Width - min(max(minPreview, l.PreviewWidth), page.Width/2) - l.gutter() - 4)
	l.drawn.width = max(l.layout.Width()+l.gutter()+1, page.Width*2/5)
	lines := l.drawTable(l.drawn.width, height, false)
	preview := l.drawPreview(page, page.Width-l.drawn.width-1, len(lines))
	for i, line := range lines {
		lines[i] = style.Fill(line, l.drawn.width) + style.Faint.Render("│")
		if i < len(preview) {
			lines[i] += preview[i]
		}
	}
	return lines
}

func (l *List) fit(width int) {
	if width = max(width, 1); l.fitted == width {
		return
	}
	table := style.Table{Columns: l.Columns}
	for i := 0; i < l.Len; i += 1 + l.Len/fitSample {
		table.Add(l.Row(i)...)
	}
	table.Add(l.Row(l.Len - 1)...)
	l.fitted, l.layout = width, table.Fit(width)
}

func (l *List) drawTitles() (lines []string) {
	margin := strings.Repeat(" ", l.gutter())
	if groups := l.layout.Groups(); groups != "" {
		lines = append(lines, margin+groups)
	}
	if l.layout.Titled() {
		titles := l.layout.Titles()
		if l.sorted > 0 {
			titles[l.sorted-1].Look = &style.Picked
		}
		lines = append(lines, margin+l.layout.Row(titles))
	}
	return lines
}

// drawTable returns exactly height lines, or the fewest that show a row: titles, rows, and the list's status.
func (l *List) drawTable(width, height int, ruled bool) []string {
	lines := l.drawTitles()
	height = max(height, len(lines)+2)
	l.page = height - 1 - len(lines)
	l.drawn.titles, l.drawn.rows = len(lines)-1, slices.Repeat([]int{-1}, height)
	l.scroll()
	for at := l.top; at < len(l.order) && len(lines) < height-1; at++ {
		if l.startsGroup(at) && l.page > 1 {
			if len(lines) == height-2 {
				break // a heading with no row below it
			}
			lines = append(lines, " "+style.Cell{Text: l.Group(l.order[at]), Look: &style.Bold}.String())
		}
		l.drawn.rows[len(lines)] = at
		lines = append(lines, l.drawRow(at, width))
	}
	if len(l.order) == 0 {
		lines = append(lines, style.Faint.Render("  Nothing matches the filter."))
	}
	if l.Foot != "" && len(lines) < height-1 {
		lines = append(lines, "  "+style.Dim(l.Foot).String())
	}
	for len(lines) < height-1 {
		lines = append(lines, "")
	}
	return append(lines, l.status(width, ruled))
}

func (l *List) startsGroup(at int) bool {
	return l.Group != nil && l.sorted == 0 && (at == l.top || l.Group(l.order[at]) != l.Group(l.order[at-1]))
}

// scroll brings the cursor into view, allowing for group headings.
func (l *List) scroll() {
	l.top = max(0, l.cursor-l.page+1, min(l.top, l.cursor, len(l.order)-1))
	for ; l.top < l.cursor; l.top++ {
		lines := 0
		for at := l.top; at <= l.cursor; at++ {
			lines++
			if l.startsGroup(at) {
				lines++
			}
		}
		if lines <= l.page {
			return
		}
	}
}

func (l *List) drawRow(at, width int) string {
	mark := " "
	switch marked := l.IsMarked(l.order[at]); {
	case l.Boxes && marked:
		mark = style.Good.Render(" [x] ")
	case l.Boxes:
		mark = style.Faint.Render(" [ ] ")
	case marked:
		mark = style.Accent.Render("●")
	}
	row := mark + l.layout.Row(l.Row(l.order[at]))
	if at != l.cursor {
		return " " + row
	}
	return style.Selected(style.Fill("▸"+row, width-1))
}

func (l *List) status(width int, ruled bool) string {
	status := fmt.Sprintf(" %d of %d", min(l.cursor+1, len(l.order)), len(l.order))
	switch {
	case l.Boxes:
		status = fmt.Sprintf(" %d of %d ticked · row%s", len(l.marks), l.Len, status)
	case len(l.marks) > 0:
		status += fmt.Sprintf(" · %d marked", len(l.marks))
	}
	if l.marking != nil {
		status += " · marking a range"
	}
	if l.sorted > 0 {
		status += " · by " + columnName(l.Columns[l.sorted-1])
	}
	if l.reversed {
		status += " · reversed"
	}
	if l.following() {
		status += " · following"
	}
	line := style.Faint.Render(status)
	if l.filter.Focused() || l.filtered != "" {
		line = " " + DrawInput(&l.filter, width/2) + line
	}
	if ruled {
		line += style.Faint.Render(" " + strings.Repeat("─", max(0, width-style.Width(line)-2)))
	}
	return line
}
