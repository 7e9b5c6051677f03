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

// PlainText returns what draw puts on a page as text alone, for a reader that is no terminal.
func PlainText(home string, draw func(*style.Page)) string {
	page := &style.Page{Home: home}
	draw(page)
	return ansi.Strip(page.String())
}

// markdownWords keeps untrusted text on one line, and from becoming markup or a link.
func markdownWords(text string) string {
	var escaped strings.Builder
	text = style.Line(text)
	for i, r := range text {
		inWord := r == '_' && i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1])
		switch {
		case r == '<':
			escaped.WriteString("&lt;")
			continue
		case !inWord && strings.ContainsRune("\\`*_[]>|&~#$@", r), strings.HasPrefix(text[i:], "://"):
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func isAlphanumeric(b byte) bool { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' }
