package lint

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// ShortDescription is the length under which a description says too little.
const ShortDescription = 40

// Score rates a description from 0 to 100: its length (40), whether it says when to use
// the skill (25), how specific it is (20), and whether it comes from sound frontmatter (15).
func Score(description string, sound bool) int {
	var score int
	switch n := utf8.RuneCountInString(description); {
	case n == 0:
		return 0
	case n < ShortDescription:
		score = 12
	case n < 80:
		score = 26
	case n <= 600:
		score = 40
	case n <= MaxDescription:
		score = 30
	default:
		score = 18
	}
	lower := strings.ToLower(description)
	for _, part := range []struct {
		met    bool
		points int
	}{
		{hasTriggerWording(description), 25},
		{strings.ContainsAny(description, "0123456789\"`"), 6},
		{strings.ContainsAny(description, "(（"), 6},
		{containsAny(lower, "e.g.", "such as", " like ", "example", "including"), 4},
		{strings.Count(description, ",")+strings.Count(description, "、") >= 2, 4},
		{sound, 15},
	} {
		if part.met {
			score += part.points
		}
	}
	return score
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// hasTriggerWording reports whether a description says when to use the skill. The
// wordings are English, so text in another language is given the benefit of the doubt.
func hasTriggerWording(description string) bool {
	return strings.Contains(description, " when ") || containsAny(strings.ToLower(description),
		"when", "trigger", "use for", "use this", "use it", "use to", "use if", "use on", "use at", "use in", "use after", "use before", "use during",
		"use proactively", "used for", "useful for", "if the user", "if you", "invoke", "activate", "ideal for", "best for",
	) || !looksEnglish(description)
}

func looksEnglish(text string) bool {
	foreign := 0
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		switch word {
		case "the", "and", "for", "with", "of", "from", "to":
			return true
		case "der", "die", "das", "und", "wenn", "le", "la", "les", "et", "el", "los", "de", "que", "para", "di", "per", "het", "een":
			foreign++
		}
		if strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }) {
			foreign++
		}
	}
	return foreign == 0
}

// Weakness returns the worst that can be said of a description's quality, if anything.
func Weakness(skill *evidence.Skill) (finding.Finding, bool) {
	f := finding.Finding{Cause: evidence.WeakDescription, Severity: finding.Warning, File: skill.Path}
	// Text in scripts without spaces says more in fewer characters, and takes more bytes.
	short, mute := len(skill.Description) < ShortDescription, !hasTriggerWording(skill.Description)
	if !short && !mute {
		return f, false
	}
	score := Score(skill.Description, true)
	f.Score = &score
	switch {
	case short:
		f.Rule = "short-description"
		f.Evidence = fmt.Sprintf("The description is only %q (score %d of 100).", skill.Description, score)
		f.Fix = `Say what it does, then "Use when…" with the words that a user would type.`
	default:
		f.Rule = "no-trigger-wording"
		f.Evidence = fmt.Sprintf("The description says what the skill is, but not when to use it (score %d of 100).", score)
		f.Fix = `Add a sentence that starts "Use when…", with the words that a user would type.`
	}
	return f, true
}
