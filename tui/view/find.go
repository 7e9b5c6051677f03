package view

import (
	"fmt"
	"strings"

	"example.com/st/evidence/sharing"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// goodMatch marks a skill that a prompt or a query is very likely about.
const goodMatch = "good match"

// SearchResult draws the skills that answer a query, each with how to get it. The user's catalogues are named in configFile.
func SearchResult(p *style.Page, finds *sharing.SearchResult, configFile string) {
	const indent = "      "
	for _, hit := range finds.Matches {
		where, look := hit.Catalogue, &style.Faint
		if len(hit.Agents) > 0 {
			where = "installed: " + strings.Join(hit.Agents, ", ")
		}
		if hit.Fits {
			look = &style.Good
		}
		p.Gap()
		p.Cells(look.Render(fmt.Sprintf("%.2f  ", hit.Score)), style.Cell{Text: hit.Name, Look: &style.Heading}, style.Cell{Text: onlyIf(hit.Fits, "  "+goodMatch), Look: look}, style.Dim("  "+where))
		p.Raw(indent + style.Line(hit.Description))
		p.Command(indent, p.Shorten(hit.Install))
	}
	if len(finds.Matches) == 0 {
		p.Textf("No skill shares a word with %q.", finds.Query)
	}
	offered, searched := 0, 0
	for _, catalogue := range finds.Catalogues {
		offered += len(catalogue.Skills)
		if !catalogue.Fetched.IsZero() {
			searched++
		}
	}
	p.Gap()
	if len(finds.Catalogues) == 0 {
		p.Styledf(style.Faint, "Searched %s. To search git repositories too, name them under find.catalogues in %s.", wording.Count(finds.Installed, "installed skill"), p.Path(configFile))
		return
	}
	p.Styledf(style.Faint, "Searched %s, and %d in %s.", wording.Count(finds.Installed, "installed skill"), offered, wording.Count(searched, "catalogue"))
}
