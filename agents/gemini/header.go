package gemini

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// header is what the CLI takes from a skill's frontmatter.
type header struct {
	name, description field
	// byLine is set when YAML did not give two strings and the line parser took over.
	byLine bool
	fault  *skillfile.SyntaxError
}

// field is one value. Its line is 0 if the key is missing.
type field struct {
	text string
	line int
	// nested is set when the line parser took the value from inside another key.
	nested bool
	// lost is the start of text that the author meant as part of the value.
	lost string
}

func readHeader(front *skillfile.Frontmatter, text string) header {
	fault := front.Fault
	if f := front.Repeated(); f != nil {
		fault = &skillfile.SyntaxError{Line: f.Line, Column: 1, Message: "the key " + f.Key + " is given twice"}
	}
	name, description := front.Field("name"), front.Field("description")
	if fault != nil || !isString(name) || !isString(description) {
		h := readLines(text)
		h.fault = fault
		return h
	}
	h := header{
		name:        field{text: name.Value.Value, line: name.Line},
		description: field{text: description.Value.Value, line: description.Line},
	}
	// After plain text, "#12" or "#tag" is part of the sentence, where "# note" is a remark.
	if comment := description.Value.LineComment; description.Value.Style == 0 && !strings.HasPrefix(comment, "# ") {
		h.description.lost = comment
	}
	return h
}

func isString(f *skillfile.Field) bool {
	return f != nil && f.Value.Kind == yaml.ScalarNode && f.Value.ShortTag() == "!!str"
}

// readLines follows the CLI's fallback, which knows nothing of nesting or case, and keeps the last value of each key.
func readLines(text string) header {
	h := header{byLine: true}
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		key, value, indent := splitKey(lines[i])
		f := field{line: i + 2}
		switch key {
		case "name":
			f.text, f.nested = skillfile.Unquote(value), indent > 0 && h.name.line > 0
			h.name = f
		case "description":
			parts := []string{value}
			if slices.Contains([]string{"", ">", ">-", ">+", "|", "|-", "|+"}, value) {
				parts = nil
			}
			for ; i+1 < len(lines) && continues(lines[i+1], indent); i++ {
				parts = append(parts, strings.TrimSpace(lines[i+1]))
			}
			f.text, f.nested = skillfile.Unquote(strings.Join(parts, " ")), indent > 0 && h.description.line > 0
			if next := slices.IndexFunc(lines[i+1:], func(l string) bool { return strings.TrimSpace(l) != "" }); next > 0 && continues(lines[i+1+next], indent) {
				f.lost = strings.TrimSpace(lines[i+1+next])
			}
			h.description = f
		}
	}
	return h
}

// splitKey gives a line's key in lower case, or none if the line does not start with one.
func splitKey(line string) (key, value string, indent int) {
	rest := strings.TrimLeft(line, " \t")
	key, value, found := strings.Cut(rest, ":")
	key = strings.ToLower(strings.TrimRight(key, " \t"))
	if !found || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		key = ""
	}
	return key, strings.TrimSpace(value), len(line) - len(rest)
}

// continues reports whether a line goes on with a description whose key has the given indent.
func continues(line string, keyIndent int) bool {
	key, _, indent := splitKey(line)
	return indent < len(line) && line[indent] != '#' && key != "name" && key != "description" && (key == "" || indent > keyIndent)
}

// cause, why and fix explain the use of the line parser.
func (h header) cause() evidence.Cause {
	if h.fault != nil {
		return evidence.InvalidYAML
	}
	return evidence.BadFrontmatter
}

func (h header) why() string {
	if h.fault != nil {
		return fmt.Sprintf("The frontmatter is not valid YAML (%s), so Gemini CLI reads it line by line", h.fault.Message)
	}
	return "The name or the description is not text in YAML, so Gemini CLI reads the frontmatter line by line"
}

func (h header) fix() string {
	if h.fault != nil {
		return fmt.Sprintf("Repair line %d: most often the value needs double quotes.", h.fault.Line)
	}
	return "Put the name and the description in double quotes."
}
