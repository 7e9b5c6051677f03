package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"example.com/st/agents/chars"
	"example.com/st/agents/discover"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

const (
	// maxDescription is the default of the setting skillListingMaxDescChars.
	maxDescription = 1536
	// maxFallback is the length of a description taken from the body.
	maxFallback = 100
	fixPaths    = "Remove or widen `paths` if it should always be listed."
	baseLine    = "Base directory for this skill: "
)

// Load implements agents.Agent. The client rejects no file: what it cannot parse, it loads with less.
func (a *Agent) Load(file *skillfile.File) evidence.Skill {
	skill := file.Skill(a.Name())
	if isWorkflow(&skill) {
		return loadWorkflow(skill, file.Text)
	}
	degrade := func(cause evidence.Cause, line int, what, fix string) {
		skill.AddObstacle(evidence.Obstacle{Cause: cause, Effect: evidence.Degraded, File: file.Path, Line: line, Evidence: what, Fix: fix})
	}
	front, body, fenced := readFrontmatter(file)
	described := strings.TrimSpace(front.Text("description"))
	skill.Description, skill.Undescribed = described, described+strings.TrimSpace(front.Text("when_to_use")) == ""
	if described == "" {
		skill.Description = cmp.Or(firstLine(body), "Skill")
	}
	switch shown := skill.Description; {
	case file.UTF16():
		degrade(evidence.BadFrontmatter, 1, "The file is UTF-16, which Claude Code reads as UTF-8: it finds no field, and the body is garbled.", "Save it as UTF-8.")
	case front.Fault != nil:
		lost := "all of it"
		if strings.Contains(file.Text, "\n"+discover.ManualKey+":") {
			lost += ", even " + discover.ManualKey + ","
		}
		degrade(evidence.InvalidYAML, front.Fault.Line,
			fmt.Sprintf("The frontmatter is not valid YAML (%s), so Claude Code ignores %s and describes the skill as %q.", front.Fault.Message, lost, shown),
			discover.FixQuote)
	case !fenced && skill.Description == "---":
		degrade(evidence.BadFrontmatter, 1, `Claude Code finds no frontmatter, and describes the skill as "---".`,
			"Start the file with a line of ---, and close the fields with another.")
	case fenced && endsEarly(file) > 0:
		degrade(evidence.BadFrontmatter, endsEarly(file),
			fmt.Sprintf("Claude Code ends the frontmatter at the --- inside this line, drops the fields after it, and describes the skill as %q.", shown),
			"Replace that --- with a dash, or reword it.")
	case described == "" && skill.Folder() != "":
		degrade(evidence.BadDescription, front.Line("description"),
			fmt.Sprintf("There is no description as text, so Claude Code uses the first line of the body: %q.", shown),
			discover.FixDescribe)
	}
	if when := front.Text("when_to_use"); when != "" {
		skill.Description += " - " + when
	}
	skill.Description = visible(skill.Description)
	if alias := front.Text("name"); alias != "" && alias != skill.Name {
		skill.Aliases = []string{alias}
	}
	skill.BodyTokens, skill.BodyChars = tokens(body), chars.Count(body)
	if skill.Folder() != "" {
		skill.BodyTokens += tokens(baseLine + filepath.Dir(file.Path) + "\n\n")
	}
	setEntry(&skill, maxDescription)
	applySwitches(&skill, front)
	return skill
}

// visible turns each run of control and format characters into a space, as the client does.
func visible(text string) string {
	var plain strings.Builder
	plain.Grow(len(text))
	hidden := false
	for _, r := range text {
		after := hidden
		hidden = r < ' ' || r >= 0x7f && unicode.In(r, unicode.Cc, unicode.Cf)
		if !hidden {
			plain.WriteRune(r)
		} else if !after {
			plain.WriteByte(' ')
		}
	}
	return plain.String()
}

// The client escapes angle brackets in a listing, before it counts or cuts.
func escaped(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "<", "&lt;"), ">", "&gt;")
}

// listedText is a skill's description as a listing has it before any cut. A workflow's is escaped only in a plugin.
func listedText(skill *evidence.Skill) string {
	if isWorkflow(skill) && skill.Source != evidence.SourcePlugin {
		return skill.Description
	}
	return escaped(skill.Description)
}

func unescaped(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "&lt;", "<"), "&gt;", ">")
}

func canBeTyped(front *skillfile.Frontmatter) bool {
	const key = "user-invocable"
	return front.Text(key) == "" || front.IsTrue(key)
}

func applySwitches(skill *evidence.Skill, front *skillfile.Frontmatter) {
	if front.IsTrue(discover.ManualKey) {
		skill.AddObstacle(discover.ManualOnly(skill.Path, front, "typing its command", canBeTyped(front)))
	}
	if paths := front.List("paths"); len(paths) > 0 && strings.Join(paths, "") != "**" {
		skill.AddObstacle(evidence.Obstacle{
			Cause: evidence.Gated, Effect: evidence.Conditional, File: skill.Path, Line: front.Line("paths"),
			Evidence: fmt.Sprintf("It is listed only after the session has read a file that matches %s.", strings.Join(paths, ", ")),
			Fix:      fixPaths,
		})
	}
}

// readFrontmatter follows the client: the header ends at the first "---" anywhere,
// and YAML that fails is tried once more with its one-line values quoted and no tab as an indent.
func readFrontmatter(file *skillfile.File) (front *skillfile.Frontmatter, body string, fenced bool) {
	if file.UTF16() {
		return &skillfile.Frontmatter{}, string([]rune(file.Raw)), false
	}
	first, rest, _ := strings.Cut(file.Text, "\n")
	header, body, closed := strings.Cut(rest, "---")
	if strings.TrimRight(first, " \t") != "---" || !closed {
		return &skillfile.Frontmatter{}, file.Text, false
	}
	return file.ParseOrRepair(header, repairLine), strings.TrimLeft(body, " \t\n"), true
}

// endsEarly returns the line of a "---" within the fields, or 0.
func endsEarly(file *skillfile.File) int {
	header, _, _ := file.Split()
	before, after, found := strings.Cut(header, "---")
	if !found || strings.Trim(after, "- \t\n") == "" {
		return 0
	}
	return 2 + strings.Count(before, "\n")
}

func repairLine(line string) string {
	key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
	value = strings.TrimSpace(value)
	plainKey := key != "" && strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz_-") == ""
	inQuotes := skillfile.Unquote(value) != value
	if plainKey && !inQuotes && (strings.ContainsAny(value, "{}[]*&#!|>%@`") || strings.Contains(value, ": ")) {
		return skillfile.QuotedLine(key, value)
	}
	rest := strings.TrimLeft(line, "\t")
	return strings.Repeat("  ", len(line)-len(rest)) + rest
}

func firstLine(body string) string {
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); line != "" {
			if heading := strings.TrimLeft(line, "#"); strings.HasPrefix(heading, " ") {
				line = strings.TrimSpace(heading)
			}
			return chars.Cut(line, maxFallback, "...")
		}
	}
	return ""
}

// setEntry predicts the skill's line in a listing with room to spare.
func setEntry(skill *evidence.Skill, limit int) {
	if !skill.Loads() || skill.Has(evidence.Unlisted, evidence.Conditional) {
		return
	}
	skill.Entry = bareEntry(skill) + ": " + chars.Cut(listedText(skill), limit, "…")
	skill.EntryTokens = tokens(skill.Entry)
}

// bareEntry is an entry without its description. The frontmatter's name follows the skill's own, if it is one word.
func bareEntry(skill *evidence.Skill) string {
	if len(skill.Aliases) == 0 || strings.HasSuffix(":"+skill.Name, ":"+skill.Aliases[0]) || strings.ContainsAny(skill.Aliases[0], " <>") {
		return "- " + skill.Name
	}
	return "- " + skill.Name + " (" + skill.Aliases[0] + ")"
}

// shrink gives a listed skill a shorter entry.
func shrink(skill *evidence.Skill, entry string) {
	if skill.Entry != "" {
		skill.Entry, skill.EntryTokens = entry, tokens(entry)
	}
}
