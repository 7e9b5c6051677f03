package copilot

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"example.com/st/agents/chars"
	"example.com/st/agents/discover"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

const maxDescription = 1024

var validName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.: -]{0,63}$`) })

// Load implements agents.Agent. The CLI parses strictly, and skips a file with any fault.
// A file of another name than SKILL.md is a command, which needs no frontmatter.
func (a *Agent) Load(file *skillfile.File) evidence.Skill {
	skill, isCommand := file.Skill(a.Name()), !strings.EqualFold(filepath.Base(file.Path), evidence.SkillFile)
	header, body, fenced := file.Split()
	// The CLI cuts the last line break off, which shortens a block that ends the frontmatter.
	front := file.Parse(strings.TrimSuffix(header, "\n"))
	if front.Fault != nil && front.Fault.Message == skillfile.NotAMap {
		front = &skillfile.Frontmatter{}
	}
	name := cmp.Or(front.Text("name"), file.Stem())
	skill.Name, skill.Description = strings.Join(strings.Fields(name), "-"), front.Text("description")
	if skill.Undescribed = !front.Has("description"); skill.Undescribed {
		skill.Description = describe(body)
	}
	skill.Name, skill.BodyTokens = cmp.Or(skill.Name, file.Stem()), tokens(skillContext(skill.Name, body, file.Path, isCommand))
	setEntry(&skill, "project")

	fault := formFault(file, front, fenced || isCommand && !strings.HasPrefix(file.Text, "---"))
	if fault = cmp.Or(fault, typeFault(front), valueFault(front, strings.TrimSpace(name), isCommand, file.Stem())); fault != nil {
		reject(&skill, fault)
		// Once the YAML is repaired, the description may still be too long.
		if front.Fault != nil {
			if field := file.Document().Field("description"); field != nil {
				reject(&skill, lengthFault(field.Text, field.Line))
			}
		}
		return skill
	}
	if front.IsTrue(discover.ManualKey) {
		skill.AddObstacle(discover.ManualOnly(file.Path, front, "typing /"+skill.Name, !front.IsFalse("user-invocable")))
	}
	if o := weakDescription(&skill, front, isCommand); o != nil {
		o.Cause, o.Effect, o.File, o.Line = evidence.BadDescription, evidence.Degraded, file.Path, front.Line("description")
		skill.AddObstacle(*o)
	}
	return skill
}

func reject(skill *evidence.Skill, fault *evidence.Obstacle) {
	if fault != nil {
		fault.Effect, fault.File = evidence.Rejected, skill.Path
		fault.Evidence += ", so Copilot CLI skips the file."
		skill.AddObstacle(*fault)
	}
}

func weakDescription(skill *evidence.Skill, front *skillfile.Frontmatter, isCommand bool) *evidence.Obstacle {
	switch field := front.Field("description"); {
	case strings.TrimSpace(skill.Description) == "":
		return &evidence.Obstacle{Evidence: "The description is empty, so the model has only the name to go by.", Fix: discover.FixDescribe}
	case field == nil && !isCommand:
		return &evidence.Obstacle{Evidence: "There is no description, so the model gets the first lines of the body instead.", Fix: discover.FixDescribe}
	case field != nil && field.Value.Style == 0 && field.Value.LineComment != "":
		return &evidence.Obstacle{Evidence: fmt.Sprintf("YAML takes %q for a comment, so the description ends before it.", field.Value.LineComment), Fix: discover.FixQuote}
	}
	return nil
}

func fault(cause evidence.Cause, line int, what, fix string) *evidence.Obstacle {
	return &evidence.Obstacle{Cause: cause, Line: line, Evidence: what, Fix: fix}
}

func formFault(file *skillfile.File, front *skillfile.Frontmatter, fenced bool) *evidence.Obstacle {
	switch repeated := front.Repeated(); {
	case file.UTF16():
		return fault(evidence.BadFrontmatter, 1, "The file is in UTF-16", "Save it as UTF-8.")
	case !fenced:
		what, fix := discover.ExplainUnfenced(file.Text)
		return fault(evidence.BadFrontmatter, 1, what, fix)
	case front.Fault != nil:
		o := fault(evidence.InvalidYAML, front.Fault.Line, "The frontmatter is not valid YAML ("+front.Fault.Message+")", discover.FixQuote)
		o.Column = front.Fault.Column
		return o
	case repeated != nil:
		return fault(evidence.InvalidYAML, repeated.Line, "The frontmatter has "+repeated.Key+" twice", "Remove one of the two.")
	}
	for _, field := range front.Fields {
		if repeatsKey(field.Value) {
			return fault(evidence.InvalidYAML, field.Line, "A key is there twice under "+field.Key, "Remove one of the two.")
		}
	}
	return nil
}

func repeatsKey(node *yaml.Node) bool {
	seen := map[string]bool{}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if seen[node.Content[i].Value] {
			return true
		}
		seen[node.Content[i].Value] = true
	}
	return slices.ContainsFunc(node.Content, repeatsKey)
}

func isText(node *yaml.Node) bool { return node.Tag == "!!str" || node.Tag == "!!timestamp" }

func typeFault(front *skillfile.Frontmatter) *evidence.Obstacle {
	for _, field := range front.Fields {
		switch value := field.Value; field.Key {
		case "description":
			if value.Tag == "!!null" {
				return fault(evidence.BadDescription, field.Line, "The description has no value", discover.FixDescribe)
			}
			fallthrough
		case "name", "argument-hint":
			if !isText(value) && (field.Key != "argument-hint" || value.Tag != "!!null") {
				return fault(evidence.BadFrontmatter, field.Line, "YAML does not read "+field.Key+" as text", "Give it a value in double quotes.")
			}
		case discover.ManualKey, "user-invocable":
			if value.Tag != "!!bool" {
				return fault(evidence.BadFrontmatter, field.Line, field.Key+" is neither true nor false", "Write true or false, without quotes.")
			}
		case "allowed-tools":
			if !isText(value) && (value.Kind != yaml.SequenceNode || slices.ContainsFunc(value.Content, func(item *yaml.Node) bool { return !isText(item) })) {
				return fault(evidence.BadFrontmatter, field.Line, "allowed-tools is neither text nor a list of texts", "List the tools, or remove the key.")
			}
		}
	}
	return nil
}

func valueFault(front *skillfile.Frontmatter, name string, isCommand bool, stem string) *evidence.Obstacle {
	const rule = "up to 64 ASCII letters, digits, dots, colons, hyphens and underscores that start with a letter or digit"
	switch {
	case isCommand && !validName().MatchString(stem):
		return fault(evidence.BadFrontmatter, 1, "The file's name is not "+rule, "Rename the file.")
	case !validName().MatchString(name), front.Has("name") && front.Text("name") == "":
		return fault(evidence.BadFrontmatter, front.Line("name"), "The skill's name is not "+rule, "Give it such a name in the frontmatter.")
	}
	return lengthFault(front.Text("description"), front.Line("description"))
}

func lengthFault(description string, line int) *evidence.Obstacle {
	if length := chars.Count(description); length > maxDescription {
		return fault(evidence.BadDescription, line, fmt.Sprintf("The description has %d characters, of 1,024 at most", length), "Shorten it.")
	}
	return nil
}

// describe makes a description of a body's first three lines that are no headings.
func describe(body string) string {
	var lines []string
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			if lines = append(lines, line); len(lines) == 3 {
				break
			}
		}
	}
	return chars.Cut(strings.Join(lines, " "), maxDescription, "")
}

// skillContext is what a fire sends to the model.
func skillContext(name, body, path string, isCommand bool) string {
	dir, related := filepath.Dir(path), ""
	if !isCommand {
		files, _ := relatedFiles(dir)
		if len(files) > 0 {
			related = "Related files (use view tool to read):\n  - " + strings.Join(files, "\n  - ") + "\n\n"
		}
	}
	return `<skill-context name="` + name + "\">\nBase directory for this skill: " + dir + "\n\n" + related + body + "\n</skill-context>"
}

// LoadFolders implements discover.FolderLoader.
func (*Agent) LoadFolders(path string) (folders []string) {
	if filepath.Base(path) == evidence.SkillFile {
		_, folders = relatedFiles(filepath.Dir(path))
	}
	return folders
}

// relatedFiles lists the files that a fire names, and the folders that it read for them. A crowded folder stands for its files.
func relatedFiles(dir string) (files, folders []string) {
	const crowded, mostFolders = 50, 100
	folders = []string{dir}
	for i := 0; i < len(folders); i++ {
		entries, _ := reach.ReadDir(folders[i]) // a folder that cannot be listed adds nothing
		if i > 0 && len(entries) > crowded {
			files, entries = append(files, folders[i]), nil
		}
		for _, entry := range entries {
			switch path := filepath.Join(folders[i], entry.Name()); {
			case entry.Name()[0] == '.', i == 0 && entry.Name() == evidence.SkillFile:
			case !entry.IsDir():
				files = append(files, path)
			case len(folders) < mostFolders:
				folders = append(folders, path)
			}
		}
	}
	return files, folders
}
