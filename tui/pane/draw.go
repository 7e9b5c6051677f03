package pane

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/st/tui/style"
)

const (
	// gutter is the columns for the cursor and the mark.
	gutter = 2
	// A preview needs a terminal this wide, and takes at least minPreview columns of it.
	previewFrom, minPreview = 140, 50
	// fitSample is how many rows of a long list decide the widths of its columns.
	fitSample = 2500
	noteLines = 3
)

// Draw implements Screen.
func (l *List) Draw(page style.Page, height int) []string {
	selected := l.Selected()
	var lines []string
	if l.Head != nil {
		lines = indented(page, func(p *style.Page) { l.Head(p, selected) }, height/2)
		if len(lines) > 0 && height > 16 {
			lines = append(lines, "")
		}
	}
	height -= len(lines)
	if l.Len == 0 {
		return append(lines, indented(page, func(p *style.Page) { p.Textf("%s", l.Empty) }, height)...)
	}
	if l.Preview != nil && page.Width >= previewFrom {
		return append(lines, l.drawBeside(page, height, selected)...)
	}
	var note []string
	if l.Note != nil && height >= 10 {
		// The note keeps one height, so that the table does not jump as the cursor moves.
		note = make([]string, min(max(noteLines, height/5), 8))
		if selected >= 0 {
			copy(note, indented(page, func(p *style.Page) { l.Note(p, selected) }, len(note)))
		}
	}
	l.fit(page.Width - gutter - 1)
	table := l.drawTable(page.Width, height-len(note), len(note) > 0)
	return slices.Concat(lines, table, note)
}

func (l *List) drawBeside(page style.Page, height, selected int) []string {
	// Where the preview stands in for a note it is prose, and the table only its index.
	room := minPreview
	if l.Note != nil {
		room = page.Width * 9 / 20
	}
	l.fit(page.Width - room - gutter - 4)
	width := max(l.layout.Width()+gutter+1, page.Width*2/5)
	lines := l.drawTable(width, height, false)
	var preview []string
	if selected >= 0 {
		preview = Lines(page, page.Width-width-3, func(p *style.Page) { l.Preview(p, selected) })
	}
	for i, line := range lines {
		line = ansi.Truncate(line, width, "")
		lines[i] = line + strings.Repeat(" ", width-style.Width(line)) + style.Faint.Render("│")
		if i < len(preview) {
			lines[i] += " " + preview[i]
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

// drawTable returns exactly height lines: titles, rows, and the list's status.
func (l *List) drawTable(width, height int, ruled bool) []string {
	height = max(height, 3)
	lines := make([]string, 0, height)
	if l.layout.Titled() {
		titles := l.layout.Titles()
		if l.sorted > 0 {
			titles[l.sorted-1].Look = &style.Picked
		}
		lines = append(lines, strings.Repeat(" ", gutter)+l.layout.Row(titles))
	}
	l.page = height - 1 - len(lines)
	l.scroll()
	for at := l.top; at < len(l.order) && len(lines) < height-1; at++ {
		if l.startsGroup(at) && l.page > 1 {
			lines = append(lines, " "+style.Cell{Text: l.Group(l.order[at]), Look: &style.Bold}.String())
		}
		if len(lines) < height-1 {
			lines = append(lines, l.drawRow(at, width))
		}
	}
	if len(l.order) == 0 {
		lines = append(lines, style.Faint.Render("  Nothing fits the filter; esc clears it."))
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
	row, mark := l.layout.Row(l.Row(l.order[at])), " "
	if l.isMarked(l.order[at]) {
		mark = style.Accent.Render("●")
	}
	if at != l.cursor {
		return " " + mark + row
	}
	row = "▸" + ansi.Strip(mark+row)
	return style.Selected.Render(row + strings.Repeat(" ", max(0, width-1-style.Width(row))))
}

func (l *List) status(width int, ruled bool) string {
	status := fmt.Sprintf(" %d of %d", min(l.cursor+1, len(l.order)), len(l.order))
	if len(l.marks) > 0 {
		status += fmt.Sprintf(" · %d marked", len(l.marks))
	}
	if l.sorted > 0 {
		status += " · by " + strings.ToLower(l.Columns[l.sorted-1].Title)
	}
	if l.reversed {
		status += " · reversed"
	}
	line := style.Faint.Render(status)
	if l.filter != (Input{}) {
		line = " /" + l.filter.Line(width/2) + " " + line
	}
	if ruled {
		line += style.Faint.Render(" " + strings.Repeat("─", max(0, width-style.Width(line)-2)))
	}
	return line
}
