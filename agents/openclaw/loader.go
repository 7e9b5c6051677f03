package openclaw

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// maxFileBytes is the default of skills.limits.maxSkillFileBytes.
const maxFileBytes = 256_000

// Load implements agents.Agent. OpenClaw skips a file that it cannot parse or that has no description.
func (a *Agent) Load(file *skillfile.File) evidence.Skill { return a.load(file, maxFileBytes) }

func (a *Agent) load(file *skillfile.File, maxBytes int) evidence.Skill {
	skill := file.Skill(a.Name())
	reject := func(cause evidence.Cause, line int, what, fix string) {
		skill.AddObstacle(evidence.Obstacle{Cause: cause, Effect: evidence.Rejected, File: file.Path, Line: line, Evidence: what, Fix: fix})
	}
	header, _, fenced := file.Split()
	front := file.ParseOrRepair(header, quoteFreeText)
	skill.Name = cmp.Or(strings.TrimSpace(front.Text("name")), skill.Name)
	skill.Description, skill.BodyTokens = description(file, front), tokens(file.Text)
	skill.Metadata, skill.MetadataLine = readMetadata(file, front)
	if command := commandName(skill.Name); command != skill.Name && command != "" {
		skill.Aliases = []string{command}
	}
	switch {
	case len(file.Raw) > maxBytes:
		reject(evidence.Unreadable, 1, fmt.Sprintf("The file has %d bytes, and OpenClaw skips one of more than %d.", len(file.Raw), maxBytes),
			"Move the detail into reference files, or raise skills.limits.maxSkillFileBytes.")
	case file.UTF16():
		reject(evidence.BadFrontmatter, 1, "The file is UTF-16, which OpenClaw reads as UTF-8: it finds no description and skips the skill.", "Save it as UTF-8.")
	case !fenced:
		reject(evidence.BadFrontmatter, 1, "OpenClaw finds no frontmatter, so there is no description and it skips the skill.",
			"Start the file with a line of ---, then name and description, and close them with another.")
	case front.Fault != nil:
		reject(evidence.InvalidYAML, front.Fault.Line, fmt.Sprintf("The frontmatter is not valid YAML (%s), so OpenClaw skips the skill.", front.Fault.Message),
			discover.FixQuote)
	case front.Repeated() != nil:
		field := front.Repeated()
		reject(evidence.InvalidYAML, field.Line, fmt.Sprintf("The key %s is there twice, so OpenClaw skips the skill.", field.Key), "Remove one of the two.")
	case skill.Description == "":
		reject(evidence.BadDescription, front.Line("description"), "There is no description, so OpenClaw skips the skill.",
			discover.FixDescribe)
	}
	if skill.Loads() {
		a.setEntry(&skill, skill.Description)
		if front.IsTrue(discover.ManualKey) {
			skill.AddObstacle(discover.ManualOnly(skill.Path, front, "naming it", !front.IsFalse("user-invocable")))
		}
	}
	return skill
}

// quoteFreeText follows OpenClaw, which tries invalid YAML once more with its one-line fields of free text quoted.
func quoteFreeText(line string) string {
	key, value, _ := strings.Cut(line, ":")
	value = strings.TrimSpace(value)
	free := key == "description" || (key == "summary" || key == "read_when") && strings.Contains(value, ": ")
	if free && value != "" && (len(value) > 3 || !strings.ContainsAny(value[:1], "|>")) {
		return skillfile.QuotedLine(key, skillfile.Unquote(value))
	}
	return line
}

// description takes any value as text: a list or a map as JSON, and what YAML reads as null as it is written.
func description(file *skillfile.File, front *skillfile.Frontmatter) string {
	field := front.Field("description")
	switch {
	case field == nil:
		return ""
	case field.Value.Tag == "!!null":
		return writtenValue(file, field)
	case field.Value.Tag == "!!seq" || field.Value.Tag == "!!map":
		return structured(field)
	}
	return strings.TrimSpace(field.Value.Value)
}

// writtenValue is what follows the key on its line.
func writtenValue(file *skillfile.File, field *skillfile.Field) string {
	lines := strings.SplitN(file.Text, "\n", field.Line+1)
	_, value, _ := strings.Cut(lines[min(field.Line, len(lines))-1], ":")
	return strings.TrimSpace(value)
}

func structured(field *skillfile.Field) string {
	var value any
	if field.Value.Decode(&value) != nil {
		return ""
	}
	return jsonl.Encode(value)
}

// readMetadata returns the keys of metadata.openclaw that decide whether a skill is offered. It may be YAML, or JSON5 as a string.
func readMetadata(file *skillfile.File, front *skillfile.Frontmatter) (metadata string, line int) {
	field := front.Field("metadata")
	if field == nil {
		return "", 1
	}
	text, err := standardJSON5(cmp.Or(field.Value.Value, writtenValue(file, field)))
	if err != nil {
		text = structured(field)
	}
	block := gjson.Get(text, "openclaw")
	if !block.IsObject() {
		block = gjson.Get(text, "clawdbot")
	}
	return block.Get("{skillKey,os,always,primaryEnv,requires}").Raw, field.Line
}

// settingsKey is the skill's key under skills.entries.
func settingsKey(skill *evidence.Skill) string {
	return cmp.Or(gjson.Get(skill.Metadata, "skillKey").Str, skill.Name)
}

// commandName is the word by which a user calls a skill.
func commandName(name string) string {
	const most = 32
	command := strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "_")
	return command[:min(most, len(command))]
}
