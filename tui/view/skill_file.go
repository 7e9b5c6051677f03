package view

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/st/tui/style"
)

// shownLines bounds a skill's file, which may have many megabytes.
const shownLines = 5000

// SkillFile draws a skill's file with its lines numbered, and its frontmatter and headings picked out.
func SkillFile(p *style.Page, path, text string) {
	p.Styledf(style.Heading, "%s", p.Path(path))
	all := strings.Split(strings.TrimSuffix(strings.ReplaceAll(style.Clean(text), "\t", "    "), "\n"), "\n")
	lines := First(all, shownLines)
	width, front, code := len(strconv.Itoa(len(lines))), false, false
	for i, line := range lines {
		cell := style.Text(line)
		switch {
		case line == "---" && (i == 0 || front):
			front, cell.Look = !front, &style.Faint
		case front:
			cell.Look = &style.Accent
		case strings.HasPrefix(line, "```"):
			code = !code
		case !code && strings.HasPrefix(line, "#"):
			cell.Look = &style.Bold
		}
		p.Cells(style.Faint.Render(fmt.Sprintf("%*d", width, i+1))+"  ", cell)
	}
	leftOut(p, "%d more lines are left out.", len(all)-len(lines))
}
