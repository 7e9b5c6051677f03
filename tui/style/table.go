package style

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Cell is untrusted text and its look, which may be nil.
type Cell struct {
	Text string
	Look *lipgloss.Style
}

// Text is a cell with no look.
func Text(text string) Cell { return Cell{Text: text} }

// Textf is a formatted cell with no look.
func Textf(format string, args ...any) Cell { return Text(fmt.Sprintf(format, args...)) }

// Dim is a faint cell.
func Dim(text string) Cell { return Cell{text, &Faint} }

// String cleans and styles the cell.
func (c Cell) String() string { return c.paint(Line(c.Text)) }

// Figure reads back a number, a time span or an amount that this package wrote, for sorting.
func (c Cell) Figure() float64 {
	if span, err := time.ParseDuration(c.Text); err == nil {
		return span.Seconds()
	}
	text := strings.TrimLeft(c.Text, "$~≥+")
	unit := strings.TrimLeft(text, "0123456789.")
	figure, _ := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	if power := slices.Index([]string{"k", "M", "G"}, unit); power >= 0 {
		figure *= math.Pow(1000, float64(power+1))
	}
	return figure
}

// Padded is the cell cleaned, filled with spaces to a width, and styled.
func (c Cell) Padded(width int) string { return c.paint(fmt.Sprintf("%-*s", width, Line(c.Text))) }

func (c Cell) paint(text string) string {
	if c.Look == nil || text == "" {
		return text
	}
	return c.Look.Render(text)
}

// Column is a column of a table, and how it gives way in a narrow terminal.
type Column struct {
	Title string
	// Group is a heading above the titles, which the columns next to each other that have it share.
	Group string
	Right bool
	// Min is the least width to which its text may be cut; 0 means never.
	Min int
	// Drop lets the column be left out, the highest number first; 0 means never.
	Drop int
	// Fold says whether the column is one of several that go together, or stands in for those.
	Fold Fold
	// Tail keeps the end of a text that is cut, as suits a path.
	Tail bool
	// Signs, if set, gives each character of a cell a look of its own.
	Signs Looks[string]
}

// Fold is a column's part in folding several columns into fewer.
type Fold int

// When an Unfolded column would be dropped, all of them are, and the Folded ones take their place.
const (
	Unfolded Fold = iota + 1
	Folded
)

// Table is rows of cells that fit a width. A column with no text in any row is left out.
type Table struct {
	Columns []Column
	Rows    [][]Cell
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Layout is a table's columns at their widths; one of width 0 is left out.
type Layout struct {
	Columns []Column
	Widths  []int
	// Blank marks the columns with no text in any row.
	Blank []bool
}

const gap = "  "

// Fit lays the table out for a width, or with all the room it wants for 0.
func (t *Table) Fit(width int) Layout {
	l := t.fitWithout(Folded, width)
	for i, column := range t.Columns {
		if column.Fold == Unfolded && l.Widths[i] == 0 && !l.Blank[i] {
			return t.fitWithout(Unfolded, width)
		}
	}
	return l
}

func (t *Table) fitWithout(hidden Fold, width int) Layout {
	l := Layout{t.Columns, make([]int, len(t.Columns)), make([]bool, len(t.Columns))}
	for _, row := range t.Rows {
		for i, cell := range row {
			if cell.Text != "" && t.Columns[i].Fold != hidden {
				l.Widths[i] = max(l.Widths[i], Width(Line(cell.Text)), Width(t.Columns[i].Title))
			}
		}
	}
	for i, width := range l.Widths {
		l.Blank[i] = width == 0
	}
	if l.widenGroups(); width <= 0 {
		return l
	}
	// Columns go only if cutting text would not make enough room.
	for l.total(true) > width {
		last := -1
		for i, column := range l.Columns {
			if l.Widths[i] > 0 && column.Drop > 0 && (last < 0 || column.Drop >= l.Columns[last].Drop) {
				last = i
			}
		}
		if last < 0 {
			break
		}
		l.Widths[last] = 0
		l.widenGroups()
	}
	for over := l.total(false) - width; over > 0; over-- {
		widest := -1
		for i, column := range l.Columns {
			if column.Min > 0 && l.Widths[i] > 2 && (widest < 0 || l.Widths[i]-column.Min > l.Widths[widest]-l.Columns[widest].Min) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		l.Widths[widest]--
	}
	return l
}

// Width is the width of a full row.
func (l Layout) Width() int { return l.total(false) }

func (l Layout) total(least bool) int {
	total := -len(gap)
	for i, width := range l.Widths {
		if least && l.Columns[i].Min > 0 {
			width = min(width, l.Columns[i].Min)
		}
		if width > 0 {
			total += width + len(gap)
		}
	}
	return total
}

// Titles are the cells of the header.
func (l Layout) Titles() []Cell {
	cells := make([]Cell, len(l.Columns))
	for i, column := range l.Columns {
		cells[i] = Dim(column.Title)
	}
	return cells
}

// Row is one line of cells.
func (l Layout) Row(cells []Cell) string {
	var parts []string
	for i, cell := range cells {
		width, column := l.Widths[i], l.Columns[i]
		if width == 0 {
			continue
		}
		text := Line(cell.Text)
		if over := Width(text) - width; over > 0 && column.Tail {
			text = ansi.TruncateLeft(text, over+1, "…")
		}
		if Width(text) > width {
			text = ansi.Truncate(shortPrefix(text, width), width, "…")
		}
		painted := cell.paint(text)
		if column.Signs != nil && cell.Look == nil {
			painted = column.Signs.paintEach(text)
		}
		if pad := strings.Repeat(" ", width-Width(text)); column.Right {
			parts = append(parts, pad+painted)
		} else {
			parts = append(parts, painted+pad)
		}
	}
	return strings.TrimRight(strings.Join(parts, gap), " ")
}

// shortPrefix makes room in a name such as plugin:skill by cutting the prefix, which many rows share.
func shortPrefix(text string, width int) string {
	const least = 4
	prefix, name, qualified := strings.Cut(text, ":")
	if !qualified || strings.ContainsAny(text, " /") {
		return text
	}
	return ansi.Truncate(prefix, max(least, width-Width(name)-1), "…") + ":" + name
}

// Shows reports whether the column of that title is drawn.
func (l Layout) Shows(title string) bool {
	i := slices.IndexFunc(l.Columns, func(c Column) bool { return c.Title == title })
	return i >= 0 && l.Widths[i] > 0
}

// Titled reports whether any column has a title.
func (l Layout) Titled() bool {
	return slices.ContainsFunc(l.Columns, func(c Column) bool { return c.Title != "" })
}

// spans yields each run of columns with the same group: its first column on view, and its width.
func (l Layout) spans(yield func(column, width int) bool) {
	first, span := -1, 0
	for i, width := range l.Widths {
		if width == 0 {
			continue
		}
		if first >= 0 && l.Columns[i].Group == l.Columns[first].Group {
			span += len(gap) + width
			continue
		}
		if first >= 0 && !yield(first, span) {
			return
		}
		first, span = i, width
	}
	if first >= 0 {
		yield(first, span)
	}
}

// widenGroups makes room for each group's heading, which may also run on above the columns of no group that follow.
func (l Layout) widenGroups() {
	var starts, widths []int
	for column, width := range l.spans {
		starts, widths = append(starts, column), append(widths, width)
	}
	for i, column := range starts {
		room := widths[i]
		if i+1 < len(starts) && l.Columns[starts[i+1]].Group == "" {
			room += len(gap) + widths[i+1]
		}
		l.Widths[column] += max(0, Width(l.Columns[column].Group)-room)
	}
}

// Groups is the line above the titles, on which a rule spans each group's columns. It is empty if there are none.
func (l Layout) Groups() string {
	line, at := "", 0
	for column, width := range l.spans {
		if group := l.Columns[column].Group; group != "" {
			line = Fill(line, at) + Fill(group+" "+strings.Repeat("─", width), max(width, Width(group)))
		}
		at += width + len(gap)
	}
	return Dim(strings.TrimRight(line, " ")).String()
}

// ColumnAt returns the column that is drawn at a place in a row, or -1.
func (l Layout) ColumnAt(x int) int {
	for i, width := range l.Widths {
		if width > 0 {
			if x -= width + len(gap); x < 0 {
				return i
			}
		}
	}
	return -1
}
