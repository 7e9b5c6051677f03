package codex

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"example.com/st/agents/chars"
	"example.com/st/agents/discover"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// readFrontmatter follows Codex: a header that fails is tried once more with its
// prose values quoted, and if that fails too, the first fault stands.
func readFrontmatter(file *skillfile.File) (*skillfile.Frontmatter, *evidence.Obstacle) {
	header, fault := cutHeader(file)
	if fault != nil {
		return nil, fault
	}
	front := file.Parse(header)
	if fault = checkShape(front); fault == nil {
		return front, nil
	}
	if repaired := file.Parse(quoteProse(header)); checkShape(repaired) == nil {
		return repaired, nil
	}
	return nil, fault
}

func cutHeader(file *skillfile.File) (string, *evidence.Obstacle) {
	refuse := func(line int, what, fix string) (string, *evidence.Obstacle) {
		return "", &evidence.Obstacle{Cause: evidence.BadFrontmatter, Line: line, Evidence: what, Fix: fix}
	}
	isFence := func(line string) bool { return strings.TrimSpace(line) == "---" }
	first, rest, _ := strings.Cut(file.Text, "\n")
	switch {
	case file.UTF16():
		return refuse(1, "The file is UTF-16, and Codex reads only UTF-8.", "Save it as UTF-8 without a byte order mark.")
	case !utf8.ValidString(file.Raw):
		return refuse(chars.LineAt(file.Raw, firstInvalid(file.Raw)), "The file has bytes that are not UTF-8, so Codex cannot read it.", "Save it as UTF-8.")
	case file.BOM():
		return refuse(1, "A byte order mark stands before the first ---, so Codex finds no frontmatter.", "Save the file as UTF-8 without a byte order mark.")
	case !isFence(first) && strings.HasPrefix(strings.TrimSpace(file.Text), "---\n"):
		return refuse(1, "The file starts with a blank line, and Codex wants --- on the first.", "Remove the blank lines before the frontmatter.")
	case !isFence(first):
		return refuse(1, "The first line is not ---, so Codex finds no frontmatter and rejects the file.", "Start the file with a name and a description between two lines of ---.")
	}
	end := 0
	for line := range strings.Lines(rest) {
		if isFence(line) {
			return rest[:end], nil
		}
		end += len(line)
	}
	return refuse(1, "The frontmatter is never closed, so Codex rejects the file.", "Add a line of --- after the last field.")
}

func firstInvalid(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return i
		}
	}
	return 0
}

// checkShape finds what keeps Codex from decoding the three keys that it knows.
func checkShape(front *skillfile.Frontmatter) *evidence.Obstacle {
	if fault := front.Fault; fault != nil {
		return &evidence.Obstacle{
			Cause: evidence.InvalidYAML, Line: fault.Line,
			Evidence: fmt.Sprintf("The frontmatter is not valid YAML (%s), so Codex rejects the file.", fault.Message),
			Fix:      discover.FixQuote,
		}
	}
	var seen []string
	for _, field := range front.Fields {
		o := &evidence.Obstacle{Cause: evidence.BadFrontmatter, Line: field.Line}
		switch key, value := field.Key, field.Value; {
		case key != "name" && key != "description" && key != "metadata":
			continue
		case slices.Contains(seen, key):
			o.Cause, o.Evidence, o.Fix = evidence.InvalidYAML, fmt.Sprintf("The key %s occurs twice, so Codex rejects the file.", key), "Remove one of the two."
		case key != "metadata" && value.Kind != yaml.ScalarNode:
			o.Evidence, o.Fix = fmt.Sprintf("YAML reads the %s as a list or a map, and Codex rejects one that is not text.", key), "Write it as one text in double quotes."
			if key == "description" {
				o.Cause = evidence.BadDescription
			}
		case key == "metadata" && !validMetadata(value):
			o.Evidence, o.Fix = "Codex rejects the file, because metadata must be a map, and its short-description text.", "Write metadata as indented `key: value` lines."
		default:
			seen = append(seen, key)
			continue
		}
		return o
	}
	return nil
}

func validMetadata(value *yaml.Node) bool {
	if value.Kind != yaml.MappingNode {
		return value.Tag == "!!null" && value.Value == ""
	}
	for pair := range slices.Chunk(value.Content, 2) {
		if pair[0].Value == "short-description" && (pair[1].Kind == yaml.MappingNode || pair[1].Kind == yaml.SequenceNode) {
			return false
		}
	}
	return true
}

// quoteProse quotes, outside blocks, each one-line value that has a colon and a
// space in it or that starts like a list or a map without being one.
func quoteProse(header string) string {
	var quoted strings.Builder
	blockIndent := -1
	for line := range strings.Lines(header) {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if blockIndent >= 0 && (indent > blockIndent || strings.TrimSpace(line) == "") {
			quoted.WriteString(line)
			continue
		}
		blockIndent = -1
		key, value, _ := strings.Cut(strings.ReplaceAll(line, ":\t", ": "), ":")
		spaced := strings.TrimLeftFunc(value, unicode.IsSpace) != value
		value, _, _ = strings.Cut(value, " #")
		switch value = strings.TrimSpace(value); {
		case !spaced || value == "" || strings.TrimSpace(key) == "" || value[0] == '"' || value[0] == '\'':
		case value[0] == '|' || value[0] == '>':
			blockIndent = indent
		case strings.Contains(value, ": "), strings.IndexByte("[{@`", value[0]) >= 0 && !isYAML(value):
			line = skillfile.QuotedLine(key, value)
		}
		quoted.WriteString(line)
	}
	return quoted.String()
}

// isYAML parses a value under a key, since the parser overlooks what follows a whole document.
func isYAML(value string) bool {
	return skillfile.DecodeYAML("key: "+value, &yaml.Node{}) == nil
}
