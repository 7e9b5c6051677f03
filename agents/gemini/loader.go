package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/st/agents/discover"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// Load implements agents.Agent. The CLI reads a name and a description and no other
// field, and skips in silence a file that lacks either.
func (a *Agent) Load(file *skillfile.File) evidence.Skill {
	skill := file.Skill(a.Name())
	obstruct := func(cause evidence.Cause, effect evidence.Effect, line int, what, fix string) {
		skill.AddObstacle(evidence.Obstacle{Cause: cause, Effect: effect, File: file.Path, Line: line, Evidence: what, Fix: fix})
	}
	text, body, fenced := file.Split()
	if !fenced {
		skill.BodyTokens = tokens(file.Text)
		what, fix := discover.ExplainUnfenced(file.Text)
		obstruct(evidence.BadFrontmatter, evidence.Rejected, 1, what+", so Gemini CLI skips the file without a word.", fix)
		return skill
	}
	h := readHeader(file.Parse(text), text)
	name := strings.Map(safeInName, h.name.text)
	skill.Name, skill.Description = cmp.Or(name, skill.Name), h.description.text
	skill.BodyTokens = tokens(activation(skill.Name, body, filepath.Dir(file.Path)))
	setEntry(&skill, fmt.Sprintf("  <skill>\n    <name>%s</name>\n    <description>%s</description>\n    <location>%s</location>\n  </skill>\n", name, skill.Description, file.Path))

	addName := fmt.Sprintf("Add the line `name: %s` to the frontmatter.", file.Stem())
	switch {
	case h.name.line == 0:
		obstruct(evidence.BadFrontmatter, evidence.Rejected, 1, "The frontmatter has no name, so Gemini CLI skips the file without a word.", addName)
	case name == "":
		obstruct(evidence.BadFrontmatter, evidence.Degraded, h.name.line, "The name is empty, and Gemini CLI lists the skill without one.", addName)
	case h.name.nested:
		obstruct(h.cause(), evidence.Degraded, h.name.line,
			fmt.Sprintf("%s, and takes this indented line for the skill's name: %q.", h.why(), name), h.fix())
	}
	switch d := h.description; {
	case d.line == 0:
		obstruct(evidence.BadDescription, evidence.Rejected, 1, "The frontmatter has no description, so Gemini CLI skips the file without a word.", discover.FixDescribe)
	case strings.TrimSpace(d.text) == "":
		obstruct(evidence.BadDescription, evidence.Degraded, d.line, "The description is empty, so the model has only the name to go by.", discover.FixDescribe)
	case d.nested:
		obstruct(h.cause(), evidence.Degraded, d.line, fmt.Sprintf("%s, and takes this indented line for the skill's description.", h.why()), h.fix())
	case d.lost != "" && h.byLine:
		obstruct(h.cause(), evidence.Degraded, d.line, fmt.Sprintf("%s, and the description ends before %q.", h.why(), d.lost), h.fix())
	case d.lost != "":
		obstruct(evidence.BadDescription, evidence.Degraded, d.line,
			fmt.Sprintf("YAML takes %q for a comment, so the description ends before it.", d.lost), "Put the description in double quotes.")
	}
	return skill
}

// setEntry counts the name twice more, as it is in the description and the schema of the tool too.
func setEntry(skill *evidence.Skill, entry string) {
	skill.Entry, skill.EntryTokens = entry, tokens(entry+"'"+skill.Name+`', "`+skill.Name+`",`)
}

func safeInName(r rune) rune {
	if strings.ContainsRune(`:\/<>*?"|`, r) {
		return '-'
	}
	return r
}
