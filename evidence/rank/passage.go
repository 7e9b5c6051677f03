package rank

import (
	"strings"
	"unicode"
)

// field is a part of a skill, by how much its words say about when the skill fits.
type field int

const (
	fieldName field = iota
	fieldDescription
	// fieldOccasion is the body's opening, and any section on when to use the skill.
	fieldOccasion
	fieldBody
	fieldCount
)

// maxBody is how many bytes of a body are read. What a skill is for comes first.
const maxBody = 4000

// passages visits the pieces of text that say what a skill is for. It leaves out those
// that turn a request away, or the skill would be found by exactly the wrong words.
func passages(doc Document, names Names, visit func(field, string)) {
	visit(fieldName, bareName(doc.Name))
	if plugin, _, ok := strings.Cut(doc.Name, ":"); ok {
		visit(fieldOccasion, plugin)
	}
	for _, sentence := range Sentences(doc.Description) {
		if !Excludes(sentence) && names.Referral(sentence, doc.Name) == "" {
			visit(fieldDescription, sentence)
		}
	}
	section, excluded, fenced, headings := fieldOccasion, false, false, 0
	for line := range strings.Lines(doc.Body[:min(len(doc.Body), maxBody)]) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
			continue
		}
		if !fenced && strings.HasPrefix(line, "#") {
			headings++
			section, excluded = fieldBody, Excludes(line)
			if headings == 1 || hasAny(strings.ToLower(line), "when ", "trigger", "use case", "overview", "purpose") {
				section = fieldOccasion
			}
		}
		if !fenced && !excluded && line != "" && !strings.HasPrefix(line, "<!--") {
			visit(section, line)
		}
	}
}

// Names are the skills that a description can refer to: those whose names are no plain words.
type Names map[string]bool

// NamesOf collects the documents' names.
func NamesOf(docs []Document) Names {
	names := make(Names, len(docs))
	for _, doc := range docs {
		if name := bareName(doc.Name); strings.ContainsAny(name, "-_") {
			names[name] = true
		}
	}
	return names
}

// Referral returns the other skill to which a sentence sends a request, or "".
func (n Names) Referral(sentence, own string) string {
	previous := ""
	for word := range strings.FieldsFuncSeq(sentence, func(c rune) bool { return c != '-' && c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		if n[word] && word != bareName(own) && (hasPrefix(strings.ToLower(previous), "use", "see", "prefer") || strings.Contains(sentence, "instead")) {
			return word
		}
		previous = word
	}
	return ""
}

func bareName(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// Excludes reports whether a sentence or a heading says what a skill is not for.
func Excludes(text string) bool {
	text = strings.ToLower(strings.TrimLeft(text, "#*-( "))
	return hasAny(text, "not to use", "out of scope") || hasPrefix(text,
		"not for", "not when", "not intended", "do not use", "don't use", "do not trigger", "don't trigger", "do not activate",
		"do not invoke", "never use", "never for", "skip for", "skip when", "skip if", "skip:", "avoid for", "avoid when", "does not ", "doesn't ")
}

// Sentences splits a description at full stops and semicolons.
func Sentences(text string) []string {
	var sentences []string
	start := 0
	for i, r := range text {
		end := min(len(text), i+len(string(r)))
		if r == '\n' || r == '。' || r == '；' ||
			strings.ContainsRune(".;!?", r) && strings.HasPrefix(text[end:], " ") && !strings.HasSuffix(text[:end], "e.g.") && !strings.HasSuffix(text[:end], "i.e.") {
			if sentence := strings.TrimSpace(text[start:end]); sentence != "" {
				sentences = append(sentences, sentence)
			}
			start = end
		}
	}
	if rest := strings.TrimSpace(text[start:]); rest != "" {
		sentences = append(sentences, rest)
	}
	return sentences
}

func hasAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
