package style

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/st/evidence"
)

// Page collects the styled lines of a report, for a terminal, a pipe or a pane of the
// TUI. All text given to it is cleaned, so views pass users' text as it is.
type Page struct {
	// Width is 0 where lines may be of any length.
	Width int
	// Home is shown as ~.
	Home string
	// ShowAllKey is the key that does what --all does, where a pane of the TUI has one.
	ShowAllKey string
	Lines      []string
}

// Path shortens a path in the home.
func (p *Page) Path(path string) string {
	if p.Home != "/" && evidence.Within(path, p.Home) {
		return "~" + path[len(p.Home):]
	}
	return path
}

// Shorten writes the home as ~ in the unquoted paths of a sentence or a command.
func (p *Page) Shorten(text string) string {
	if p.Home == "" || p.Home == "/" {
		return text
	}
	return strings.ReplaceAll(text, " "+p.Home+"/", " ~/")
}

// NoBreakSpace is a space at which a paragraph does not wrap.
const NoBreakSpace = "\u00a0"

// Gap adds an empty line, unless the page is empty or has just had one.
func (p *Page) Gap() {
	if n := len(p.Lines); n > 0 && p.Lines[n-1] != "" {
		p.Lines = append(p.Lines, "")
	}
}

// Headingf starts a section.
func (p *Page) Headingf(format string, args ...any) {
	p.Gap()
	p.Styledf(Heading, format, args...)
}

// Textf adds a paragraph, wrapped to the width.
func (p *Page) Textf(format string, args ...any) { p.Cells("", Textf(format, args...)) }

// Styledf adds a paragraph with a look.
func (p *Page) Styledf(look lipgloss.Style, format string, args ...any) {
	p.Cells("", Cell{fmt.Sprintf(format, args...), &look})
}

// Command adds a command after a trusted lead. It is never wrapped or cut, so that it can be copied.
func (p *Page) Command(lead, command string) {
	if command != "" {
		p.Lines = append(p.Lines, lead+Cell{command, &Accent}.String())
	}
}

// Next adds the command to try next, on one line, with its purpose as a shell comment.
func (p *Page) Next(command, purpose string) {
	line := "Next: " + Cell{p.Shorten(command), &Accent}.String()
	if purpose != "" {
		line += Dim("  # " + purpose).String()
	}
	p.Lines = append(p.Lines, line)
}

// Cells adds a paragraph of cells run together after a lead, which further lines
// are indented to match. The lead is trusted, and may be styled.
func (p *Page) Cells(lead string, cells ...Cell) {
	var text strings.Builder
	for _, cell := range cells {
		cell.Text = p.Shorten(cell.Text)
		text.WriteString(cell.String())
	}
	paragraph, indent := text.String(), Width(lead)
	if room := p.Width - indent; p.Width > 0 && Width(paragraph) > room {
		// Names, flags and dates must not break at their hyphens.
		paragraph = strings.ReplaceAll(lipgloss.Wrap(strings.ReplaceAll(paragraph, "-", "\u2011"), max(room, 8), ""), "\u2011", "-")
	}
	for line := range strings.SplitSeq(strings.ReplaceAll(paragraph, NoBreakSpace, " "), "\n") {
		p.Raw(lead + line)
		lead = strings.Repeat(" ", indent)
	}
}

// Raw adds a line that is clean and styled already, cut to the width.
func (p *Page) Raw(line string) {
	if p.Width > 0 && Width(line) > p.Width {
		line = ansi.Truncate(line, p.Width, "…")
	}
	p.Lines = append(p.Lines, line)
}

// Table adds a table, fitted to the width, and returns how it was laid out.
func (p *Page) Table(table *Table) Layout {
	layout := table.Fit(p.Width)
	if len(table.Rows) == 0 {
		return layout
	}
	if groups := layout.Groups(); groups != "" {
		p.Raw(groups)
	}
	if layout.Titled() {
		p.Raw(layout.Row(layout.Titles()))
	}
	for _, row := range table.Rows {
		p.Raw(layout.Row(row))
	}
	return layout
}

// String is the page with its styles.
func (p *Page) String() string {
	if len(p.Lines) == 0 {
		return ""
	}
	return strings.Join(p.Lines, "\n") + "\n"
}
