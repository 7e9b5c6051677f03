package lint

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/wording"
)

// The limits of the Agent Skills specification, in characters.
const (
	maxName          = 64
	MaxDescription   = 1024
	maxCompatibility = 500
)

// specCheck checks one file against the specification.
type specCheck struct {
	*skilldoc.Document
	findings []finding.Finding
}

// CheckSpec returns what is wrong with a file's frontmatter, whichever agent reads it.
// Keys are those that some agent acts on.
func CheckSpec(d *skilldoc.Document, keys []string) []finding.Finding {
	c := &specCheck{Document: d}
	c.encoding()
	c.syntax()
	if !d.Fenced {
		c.fences()
	} else if d.SyntaxError == nil || d.Repairs != nil {
		c.name()
		c.description()
		c.optional()
		c.keys(keys)
	}
	return c.findings
}

// add notes a fault at a field, or at the top of the file for nil.
func (c *specCheck) add(at *skilldoc.Field, f finding.Finding) {
	f.Certain, f.File, f.Document = true, c.Path, c.Document
	if at != nil {
		f.Line, f.Column = at.Line, at.Column
	}
	f.Line, f.Column = max(f.Line, 1), max(f.Column, 1)
	c.findings = append(c.findings, f)
}

// line returns the text of a line.
func (c *specCheck) line(number int) string {
	for line := range strings.Lines(c.Text) {
		number--
		if number == 0 {
			return strings.TrimSuffix(line, "\n")
		}
	}
	return ""
}

func replace(line int, text string) []skilldoc.LineEdit {
	return []skilldoc.LineEdit{{Line: line, Count: 1, Lines: []string{text}}}
}

func (c *specCheck) encoding() {
	switch {
	case c.UTF16:
		c.add(nil, finding.Finding{
			Cause: evidence.BadFrontmatter, Rule: "utf-16", Severity: finding.Error, Evidence: "The file is UTF-16, not UTF-8.", Fix: "Save it as UTF-8.",
		})
	case c.BOM:
		c.add(nil, finding.Finding{
			Cause: evidence.BadFrontmatter, Rule: "bom", Severity: finding.Warning, Edits: replace(1, c.line(1)),
			Evidence: "The file starts with a byte order mark (BOM).", Fix: "Save it as UTF-8 without a BOM.",
		})
	}
}

func (c *specCheck) fences() {
	f := finding.Finding{
		Cause: evidence.BadFrontmatter, Rule: "no-frontmatter", Severity: finding.Error, Evidence: "The file has no frontmatter.",
		Fix: "Start the file with a line of ---, then name and description, then another line of ---.",
	}
	before, rest, fenced := strings.Cut("\n"+c.Text, "\n---\n")
	header, _, closed := strings.Cut(rest, "\n---")
	switch lines := strings.Count(before, "\n"); {
	case strings.TrimSpace(c.line(1)) == "---" && c.Text[0] == '-':
		f.Rule, f.Evidence, f.Fix = "unclosed-frontmatter", "The frontmatter is never closed.", "End the fields with a line that holds only ---."
	case fenced && closed && strings.Contains("\n"+header, "\ndescription:") && !c.isExample(lines+1):
		f.Rule, f.Evidence = "text-before-frontmatter", fmt.Sprintf("The frontmatter starts on line %d, and counts only on the first.", lines+1)
		f.Fix = "Remove what stands before the opening ---, or move it below the frontmatter."
		if strings.TrimSpace(before) == "" {
			f.Edits = []skilldoc.LineEdit{{Line: 1, Count: lines}}
		}
	}
	c.add(nil, f)
}

// isExample reports whether a line lies in a code block below some text. A file that is all one block was pasted with its fence.
func (c *specCheck) isExample(line int) bool {
	textAbove := false
	for number, text := range c.Prose() {
		if number >= line {
			return textAbove && number > line
		}
		textAbove = textAbove || strings.TrimSpace(text) != ""
	}
	return textAbove
}

const fixConflict = "Resolve the merge conflict."

func (c *specCheck) syntax() {
	if c.SyntaxError == nil {
		return
	}
	f := finding.Finding{
		Cause: evidence.InvalidYAML, Severity: finding.Error, Line: c.SyntaxError.Line, Column: c.SyntaxError.Column, Edits: c.Repairs,
		Evidence: fmt.Sprintf("The frontmatter is not valid YAML: %s.", c.SyntaxError.Message),
		Fix:      "Correct the YAML. Text is safest in double quotes, or as an indented block after `>-`.",
	}
	if strings.HasPrefix(c.line(f.Line), "<<<<<<<") {
		f.Fix = fixConflict
	} else if c.Repairs != nil {
		key, _, _ := strings.Cut(strings.TrimSpace(c.Repairs[0].Lines[0]), ":")
		f.Fix = fmt.Sprintf("Put the value of `%s` in double quotes.", key)
	}
	c.add(nil, f)
}

func validName(name string) bool {
	return name != "" && !strings.Contains("-"+name+"-", "--") && !strings.ContainsFunc(evidence.Composed(name), func(r rune) bool {
		return r != '-' && !unicode.IsDigit(r) && (!unicode.IsLetter(r) || unicode.IsUpper(r))
	})
}

func (c *specCheck) name() {
	field := c.Field("name")
	f := finding.Finding{Cause: evidence.BadName, Severity: finding.Error, Fix: fmt.Sprintf("Name it %q, like its folder.", c.Stem)}
	if !validName(c.Stem) {
		f.Fix = "Give the skill and its folder one name of lowercase letters, digits and single hyphens."
	}
	switch {
	case field == nil || field.Text == "":
		f.Cause, f.Rule, f.Evidence = evidence.BadFrontmatter, "no-name", "The frontmatter has no name, which the specification requires."
		if field == nil && validName(c.Stem) {
			f.Edits = []skilldoc.LineEdit{{Line: 2, Lines: []string{"name: " + wording.YAMLQuote(evidence.Composed(c.Stem))}}}
		}
	case utf8.RuneCountInString(field.Text) > maxName:
		f.Rule, f.Fix = "long-name", "Shorten the name, and the folder's with it."
		f.Evidence = fmt.Sprintf("The name has %d characters, and the specification allows %d.", utf8.RuneCountInString(field.Text), maxName)
	case !validName(field.Text):
		f.Evidence = fmt.Sprintf("The name %q is not lowercase letters, digits and single hyphens, as the specification requires.", field.Text)
	case field.Text != evidence.Composed(field.Text):
		f.Severity, f.Fix = finding.Warning, fmt.Sprintf("Type the name again, as %q.", evidence.Composed(field.Text))
		f.Evidence = fmt.Sprintf("The name has its accents as separate characters (%+q), so a call that spells it the usual way may miss it.", field.Text)
	case !evidence.SameName(field.Text, c.Stem):
		f.Rule, f.Severity = NameMismatch, finding.Warning
		f.Evidence = fmt.Sprintf("The name %q is not that of the folder, %q. Agents differ in which of the two they go by.", field.Text, c.Stem)
	default:
		return
	}
	c.add(field, f)
}

func (c *specCheck) description() {
	field := c.Field("description")
	f := finding.Finding{
		Cause: evidence.BadDescription, Rule: "no-description", Severity: finding.Error,
		Fix: "Add a description that says what the skill does and when to use it.",
	}
	switch {
	case field == nil:
		f.Evidence = "The frontmatter has no description, which the specification requires."
	case field.Shape == skilldoc.ShapeList || field.Shape == skilldoc.ShapeMap:
		f.Evidence, f.Fix = fmt.Sprintf("YAML reads the description as %s, not as text.", field.Shape), "Write it as one text in double quotes."
	case strings.TrimSpace(field.Text) == "":
		f.Evidence = "The description is empty."
	case utf8.RuneCountInString(strings.TrimSpace(field.Text)) > MaxDescription:
		f.Rule, f.Fix = LongDescription, "Shorten it, and put the words that should trigger it first."
		f.Evidence = fmt.Sprintf("The description has %d characters, and the specification allows %d.", utf8.RuneCountInString(strings.TrimSpace(field.Text)), MaxDescription)
	case field.Comment != "" && !strings.HasPrefix(field.Comment, "# "):
		// With a space after it, the # is taken to be a comment on purpose.
		f.Rule, f.Severity, f.Fix = CommentInDescription, finding.Warning, "Put the description in double quotes."
		f.Evidence = fmt.Sprintf("YAML takes %s for a comment, so the description ends before it.", wording.Excerpt(field.Comment, 60))
		if key, value, _ := strings.Cut(c.line(field.Line), ":"); strings.HasSuffix(value, field.Comment) {
			f.Edits = replace(field.Line, key+": "+wording.YAMLQuote(strings.TrimSpace(value)))
		}
	default:
		return
	}
	c.add(field, f)
}

func (c *specCheck) optional() {
	if field := c.Field("compatibility"); field != nil && utf8.RuneCountInString(field.Text) > maxCompatibility {
		c.add(field, finding.Finding{
			Cause: evidence.BadFrontmatter, Rule: "bad-field", Severity: finding.Warning, Fix: "Shorten it, and move the rest into the body.",
			Evidence: fmt.Sprintf("`compatibility` has %d characters, and the specification allows %d.", utf8.RuneCountInString(field.Text), maxCompatibility),
		})
	}
	if field := c.Field("metadata"); field != nil && field.Shape != skilldoc.ShapeMap && field.Shape != skilldoc.ShapeNull {
		c.add(field, finding.Finding{
			Cause: evidence.BadFrontmatter, Rule: "bad-field", Severity: finding.Warning, Fix: "Write it as indented `key: value` lines.",
			Evidence: fmt.Sprintf("`metadata` is %s, and the specification wants a map.", field.Shape),
		})
	}
	first := make(map[string]int, len(c.Fields))
	for _, field := range c.Fields {
		if line, again := first[field.Key]; again {
			c.add(nil, finding.Finding{
				Cause: evidence.InvalidYAML, Rule: "duplicate-key", Severity: finding.Error, Line: field.Line, Fix: "Keep one of the two.",
				Evidence: fmt.Sprintf("The key `%s` is on line %d already, and YAML allows a key once.", field.Key, line),
			})
			return
		}
		first[field.Key] = field.Line
	}
}
