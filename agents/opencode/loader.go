package opencode

import (
	"cmp"
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"example.com/st/agents/discover"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// The skill that ships inside the program, as measured. A prompt that starts with builtInStart is that skill, typed.
const (
	builtInName                           = "customize-opencode"
	builtInStart                          = "<!--\n  Built-in skill. Name and description are registered in code"
	builtInEntryTokens, builtInBodyTokens = 140, 4400
	builtInEntryChars                     = 517
)

// builtIn has an entry of the right size, but not of OpenCode's words.
func (a *Agent) builtIn() evidence.Skill {
	return evidence.Skill{
		Agent: a.Name(), Name: builtInName, Source: evidence.SourceBundled,
		Entry: fmt.Sprintf("%-*s", builtInEntryChars, builtInName), EntryTokens: builtInEntryTokens, BodyTokens: builtInBodyTokens,
	}
}

// Load implements agents.Agent. OpenCode reads a name and a description and no other field.
func (a *Agent) Load(file *skillfile.File) evidence.Skill {
	skill := file.Skill(a.Name())
	skill.BodyTokens = tokens(file.Text)
	obstruct := func(cause evidence.Cause, effect evidence.Effect, line int, what, fix string) evidence.Skill {
		skill.AddObstacle(evidence.Obstacle{Cause: cause, Effect: effect, File: file.Path, Line: line, Evidence: what, Fix: fix})
		return skill
	}
	reject := func(cause evidence.Cause, line int, what, fix string) evidence.Skill {
		return obstruct(cause, evidence.Rejected, line, what+", so OpenCode skips the file.", fix)
	}
	front, body, fenced := parse(file)
	name, description := front.Field("name"), front.Field("description")
	switch repeated := front.Repeated(); {
	case file.UTF16():
		return reject(evidence.BadFrontmatter, 1, "The file is in UTF-16", "Save it as UTF-8.")
	case !fenced:
		return reject(evidence.BadFrontmatter, 1, "The file does not start with frontmatter", "Make a line of --- the very first, then give name and description, then another line of ---.")
	case front.Fault != nil:
		return reject(evidence.InvalidYAML, front.Fault.Line, "The frontmatter is not valid YAML ("+front.Fault.Message+")", discover.FixQuote)
	case repeated != nil:
		return reject(evidence.InvalidYAML, repeated.Line, fmt.Sprintf("The key %s occurs twice", repeated.Key), "Remove one of the two.")
	case name == nil || name.Value.Tag == "!!null":
		return reject(evidence.BadFrontmatter, front.Line("name"), "The frontmatter has no name", fmt.Sprintf("Add the line `name: %s` to the frontmatter.", file.Stem()))
	case name.Value.Tag != "!!str":
		return reject(evidence.BadFrontmatter, name.Line, "YAML does not take the name for text", "Put the name in double quotes.")
	}
	skill.Name, skill.Description = cmp.Or(name.Value.Value, skill.Name), front.Text("description")
	skill.BodyTokens = tokens(activation(skill.Name, body, filepath.Dir(file.Path)))
	skill.Entry = fmt.Sprintf("  <skill>\n    <name>%s</name>\n    <description>%s</description>\n    <location>%s</location>\n  </skill>\n",
		name.Value.Value, skill.Description, html.EscapeString(file.Path))
	skill.EntryTokens = tokens(skill.Entry)
	switch {
	case description == nil:
		return obstruct(evidence.BadDescription, evidence.Unlisted, 1, "The frontmatter has no description, so OpenCode does not tell the model of the skill.", discover.FixDescribe)
	case description.Value.Tag == "!!null":
		return reject(evidence.BadDescription, description.Line, "The description has no value", discover.FixDescribe)
	case description.Value.Tag != "!!str":
		return reject(evidence.BadDescription, description.Line, "YAML does not take the description for text", "Put the description in double quotes.")
	case strings.TrimSpace(skill.Description) == "":
		return obstruct(evidence.BadDescription, evidence.Degraded, description.Line, "The description is empty, so the model has only the name to go by.", discover.FixDescribe)
	case description.Value.Style == 0 && description.Value.LineComment != "":
		return obstruct(evidence.BadDescription, evidence.Degraded, description.Line,
			fmt.Sprintf("YAML takes %q for a comment, so the description ends before it.", description.Value.LineComment), "Put the description in double quotes.")
	}
	return skill
}

// parse cuts a file as the gray-matter library does: the header ends at any line that starts with ---, or with the file.
func parse(file *skillfile.File) (front *skillfile.Frontmatter, body string, fenced bool) {
	first, rest, _ := strings.Cut(file.Text, "\n")
	language, fenced := strings.CutPrefix(first, "---")
	if language = strings.ToLower(strings.TrimSpace(language)); !fenced || language != "" && language != "yaml" && language != "yml" {
		return &skillfile.Frontmatter{}, file.Text, false
	}
	header, body, closed := strings.Cut("\n"+rest, "\n---")
	header = strings.TrimPrefix(header, "\n") + "\n"
	// To its YAML parser a tab at the start of a line is no fault, and no indentation either.
	for strings.Contains(header, "\n\t") {
		header = strings.ReplaceAll(header, "\n\t", "\n")
	}
	// The repair looks for the header by a stricter pattern.
	if closed && first == "---" && !file.BOM() {
		return file.ParseOrRepair(header, repairLine), body, true
	}
	return file.Parse(header), body, true
}

var plainField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([a-zA-Z_]\w*)\s*:\s*([^"'\s].*)`) })

// repairLine takes an unquoted value with a colon in it as text.
func repairLine(line string) string {
	if field := plainField().FindStringSubmatch(line); field != nil && strings.Contains(field[2], ":") {
		return field[1] + ": |-\n  " + strings.TrimSpace(field[2]) + "\n"
	}
	return line
}

// activation is what the model's fire of the skill in dir returns, but for the names of up to ten of its files.
func activation(name, body, dir string) string {
	const maxLines, maxBytes = 2000, 50 << 10
	text := fmt.Sprintf("<skill_content name=%q>\n# Skill: %s\n\n%s\n%s%s%s\nNote: file list is sampled.\n\n<skill_files>\n\n</skill_files>\n</skill_content>",
		name, name, strings.TrimSpace(body), beforeFolder, dir, afterFolder)
	lines := strings.SplitAfterN(text[:min(len(text), maxBytes)], "\n", maxLines+1)
	return strings.Join(lines[:min(len(lines), maxLines)], "")
}
