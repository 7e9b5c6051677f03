package rank

import (
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// Part is what a piece of a skill's text is for.
type Part int

// The parts.
const (
	PartName Part = iota
	// PartDescription is a sentence of the description.
	PartDescription
	// PartOpening is a line of the body's first section or overview.
	PartOpening
	// PartWhenToUse is a line of a section on when to use the skill.
	PartWhenToUse
	PartBody
	// PartWhenNotToUse is a sentence or line that says what the skill is not for, or names another skill to use.
	PartWhenNotToUse
)

// maxBody is how many bytes of a body are read. What a skill is for comes first.
const maxBody = 4000

// Passages visits the name, each sentence of the description, and the lines of the
// body's start that are not code.
func Passages(doc Document, names Names, visit func(Part, string)) {
	visit(PartName, evidence.BareName(doc.Name))
	if plugin, _, ok := strings.Cut(doc.Name, ":"); ok {
		visit(PartBody, plugin)
	}
	for _, sentence := range sentences(doc.Description) {
		if refuses(sentence) || names.refers(sentence, doc.Name) {
			visit(PartWhenNotToUse, sentence)
		} else {
			visit(PartDescription, sentence)
		}
	}
	section, fenced, headings := PartOpening, false, 0
	for line := range strings.Lines(doc.Body[:min(len(doc.Body), maxBody)]) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
			continue
		}
		if fenced || line == "" || strings.HasPrefix(line, "<!--") {
			continue
		}
		if line[0] == '#' {
			headings++
			section = sectionUnder(line, headings == 1)
		} else if section != PartBody && line[len(line)-1] == ':' && refuses(line) {
			section = PartWhenNotToUse
		}
		visit(section, line)
	}
}

func sectionUnder(heading string, first bool) Part {
	switch heading = strings.ToLower(heading); {
	case refuses(heading):
		return PartWhenNotToUse
	case wording.ContainsAny(heading, "when ", "trigger", "use case"):
		return PartWhenToUse
	case first || wording.ContainsAny(heading, "overview", "purpose"):
		return PartOpening
	}
	return PartBody
}

// Names are the skills that a description can refer to: those with a hyphen or underscore in their names.
type Names map[string]bool

// NamesOf collects the documents' names.
func NamesOf(docs []Document) Names {
	names := make(Names, len(docs))
	for _, doc := range docs {
		if name := evidence.BareName(doc.Name); strings.ContainsAny(name, "-_") {
			names[name] = true
		}
	}
	return names
}

// refers reports whether a sentence sends a request to another skill.
func (n Names) refers(sentence, own string) bool {
	previous := ""
	for word := range strings.FieldsFuncSeq(sentence, func(c rune) bool { return c != '-' && c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		if n[word] && word != evidence.BareName(own) && (hasPrefix(strings.ToLower(previous), "use", "see", "prefer") || strings.Contains(sentence, "instead")) {
			return true
		}
		previous = word
	}
	return false
}

// refuses reports whether a sentence or a heading says what a skill is not for.
func refuses(text string) bool {
	text = strings.ToLower(strings.TrimLeft(text, "#*-( "))
	return wording.ContainsAny(text, "not to use", "out of scope") || hasPrefix(text,
		"not for", "not when", "not intended", "do not use", "don't use", "do not trigger", "don't trigger", "do not activate",
		"do not invoke", "never use", "never for", "skip for", "skip when", "skip if", "skip:", "avoid for", "avoid when", "does not ", "doesn't ")
}

// sentences splits a description at full stops and semicolons.
func sentences(text string) []string {
	var all []string
	start := 0
	for i, r := range text {
		end := min(len(text), i+len(string(r)))
		if r == '\n' || r == '。' || r == '；' ||
			strings.ContainsRune(".;!?", r) && strings.HasPrefix(text[end:], " ") && !strings.HasSuffix(text[:end], "e.g.") && !strings.HasSuffix(text[:end], "i.e.") {
			all, start = append(all, strings.TrimSpace(text[start:end])), end
		}
	}
	return slices.DeleteFunc(append(all, strings.TrimSpace(text[start:])), func(sentence string) bool { return sentence == "" })
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
