package view

import (
	"fmt"
	"strings"

	"example.com/st/evidence/lint"
	"example.com/st/evidence/sharing"
	"example.com/st/tui/style"
)

// Objections draws why a skill may not be published.
func Objections(p *style.Page, publication *sharing.Publication, lint *lint.Report, dir string) {
	lintFaults(p, lint.Faults(), dir, false)
	for _, o := range publication.Objections {
		place := relativeTo(dir).Replace(publication.Folder+"/"+o.File) + onlyIf(o.Line > 0, fmt.Sprintf(":%d", o.Line))
		p.Lines = append(p.Lines, fmt.Sprintf("%s: %s: It %s.", style.Line(place), style.Bad.Render("error"), o.What))
	}
}

// Publication draws all that would be sent, and where to.
func Publication(p *style.Page, publication *sharing.Publication, lint *lint.Report, dir string) {
	lintFaults(p, lint.Faults(), dir, false)
	p.Gap()
	p.Cells("", style.Cell{Text: publication.Skill, Look: &style.Heading}, style.Dim("  "+p.Path(publication.Folder)))
	p.Gap()
	branch := " (new, from " + publication.Base + ")"
	switch publication.Base {
	case "":
		branch = " (new, with no history)"
	case publication.Branch:
		branch = " (exists)"
	}
	p.Cells("  to      ", style.Text(publication.URL))
	p.Cells("  branch  ", style.Text(publication.Branch), style.Dim(branch))
	p.Cells("  author  ", style.Text(publication.Author))
	p.Gap()
	looks := style.Looks[sharing.FileStatus]{sharing.Added: &style.Good, sharing.Changed: &style.Warn, sharing.Removed: &style.Bad}
	for _, file := range publication.Files {
		about := onlyIf(file.Status != sharing.Removed, style.Number(file.Size)+"B")
		if file.Link {
			about = "link to " + file.Content
		} else if file.Binary() {
			about += ", binary: what is compressed in it was not checked"
		}
		p.Cells("  "+looks.Cell(file.Status).Padded(11), style.Text("skills/"+publication.Skill+"/"+file.Path), style.Dim("  "+about))
	}
	left := publication.LeftOut
	if publication.Stripped {
		left = append([]string{"the run statistics in SKILL.md"}, left...)
	}
	if len(left) > 0 {
		p.Cells("  left out   ", style.Dim(strings.Join(left, ", ")))
	}
	p.Gap()
}

// Published says where the skill now is, and how to install it.
func Published(p *style.Page, publication *sharing.Publication) {
	if publication.Pushed {
		p.Textf("Pushed %.7s to %s. To install it from there:", publication.Commit, publication.Branch)
	} else {
		p.Textf("%s has this skill already, so nothing was sent. To install it from there:", publication.Branch)
	}
	p.Command("  ", publication.Install)
}
