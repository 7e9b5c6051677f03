package cursor

import (
	"cmp"
	"strings"

	"example.com/st/agents/chars"
	"example.com/st/agents/discover"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// Load implements agents.Agent. The folder names the skill. No listing is on record, so the entry is
// the least that the model needs to choose the skill and read it.
func (a *Agent) Load(file *skillfile.File) evidence.Skill {
	skill, front := file.Skill(a.Name()), file.Frontmatter()
	_, body, _ := file.Split()
	skill.Description, skill.BodyTokens = front.Text("description"), chars.AnyModel.Tokens(body)
	skill.Entry = skill.Name + ": " + wording.OneLine(skill.Description)
	skill.EntryTokens = chars.AnyModel.Tokens(skill.Entry)
	if name := front.Text("name"); name != "" && name != skill.Name {
		skill.Aliases = []string{name}
	}
	obstruct := func(o evidence.Obstacle) {
		o.File, o.Untested = file.Path, true
		skill.AddObstacle(o)
	}
	if o := fault(file, front); o != nil {
		obstruct(*o)
	}
	if front.IsTrue(discover.ManualKey) {
		obstruct(discover.ManualOnly(file.Path, front, "/"+skill.Name, true))
	}
	for _, key := range []string{"paths", "globs"} {
		if patterns := front.List(key); len(patterns) > 0 {
			obstruct(evidence.Obstacle{
				Cause: evidence.Gated, Effect: evidence.Conditional, Line: front.Line(key),
				Evidence: "By Cursor's documentation it applies only to files that match " + strings.Join(patterns, ", ") + ".",
				Fix:      "Remove " + key + " if it should apply everywhere.",
			})
			break
		}
	}
	return skill
}

// fault returns what the documentation holds against a file, or nil. It does not say what becomes of invalid YAML.
func fault(file *skillfile.File, front *skillfile.Frontmatter) *evidence.Obstacle {
	o := &evidence.Obstacle{Cause: evidence.BadFrontmatter, Effect: evidence.Rejected}
	switch name := front.Text("name"); {
	case file.UTF16():
		o.Evidence, o.Fix = "The file is UTF-16, which Cursor is not known to read.", "Save it as UTF-8."
	case front.Fault != nil:
		o.Cause, o.Effect, o.Line, o.Column = evidence.InvalidYAML, evidence.Degraded, front.Fault.Line, front.Fault.Column
		o.Evidence, o.Fix = "The frontmatter is not valid YAML, so Cursor may skip the file.", discover.FixQuote
	case front.Text("description") == "":
		o.Cause, o.Evidence, o.Fix = evidence.BadDescription, "Cursor's documentation requires a description.", discover.FixDescribe
	case name != file.Stem():
		o.Cause, o.Effect, o.Line = evidence.BadName, evidence.Degraded, cmp.Or(front.Line("name"), 1)
		o.Evidence = "Cursor's documentation requires a name that is the folder's, so it may skip the file."
		o.Fix = "If Cursor does not offer the skill, set name to " + file.Stem() + "."
	default:
		return nil
	}
	return o
}
