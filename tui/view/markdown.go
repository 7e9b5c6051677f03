package view

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/st/tui/style"
)

// markdown collects a page to share. Its formats are trusted; the texts put into them stay text.
type markdown struct {
	strings.Builder
	// home is shown as ~.
	home string
}

func (md *markdown) line(format string, texts ...string) {
	args := make([]any, len(texts))
	for i, text := range texts {
		if md.home != "/" {
			text = strings.ReplaceAll(text, md.home+"/", "~/")
		}
		args[i] = markdownWords(text)
	}
	fmt.Fprintf(md, format+"\n", args...)
}

func (md *markdown) row(cells ...string) { md.line("|"+strings.Repeat(" %s |", len(cells)), cells...) }

func (md *markdown) table(titles ...string) {
	md.row(titles...)
	md.line("|" + strings.Repeat("---|", len(titles)))
}

func plain(cells []style.Cell) string {
	var text strings.Builder
	for _, cell := range cells {
		text.WriteString(cell.Text)
	}
	return text.String()
}

// plainLines returns what draw puts on a page, without styles or wrapping.
func plainLines(home string, draw func(*style.Page)) []string {
	return strings.FieldsFunc(PlainText(home, draw), func(r rune) bool { return r == '\n' })
}

// PlainText returns what draw puts on a page as text alone, for a reader that is no terminal.
func PlainText(home string, draw func(*style.Page)) string {
	page := &style.Page{Home: home}
	draw(page)
	return ansi.Strip(page.String())
}
