package lint

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/wording"
)

// ShortDescription is the length under which a description says too little.
const ShortDescription = 40

// score rates a description from 0 to 100: its length (40), whether it says when to use the
// skill (25), and how specific it is (20). Only sound frontmatter is rated, which earns the other 15.
func score(description string) int {
	points := 15
	switch n := utf8.RuneCountInString(description); {
	case n == 0:
		return 0
	case n < ShortDescription:
		points += 12
	case n < 80:
		points += 26
	case n <= 600:
		points += 40
	case n <= MaxDescription:
		points += 30
	default:
		points += 18
	}
	lower := strings.ToLower(description)
	for _, part := range []struct {
		met    bool
		points int
	}{
		{hasTriggerWording(description), 25},
		{strings.ContainsAny(description, "0123456789\"`"), 6},
		{strings.ContainsAny(description, "(（"), 6},
		{wording.ContainsAny(lower, "e.g.", "such as", " like ", "example", "including"), 4},
		{strings.Count(description, ",")+strings.Count(description, "、") >= 2, 4},
	} {
		if part.met {
			points += part.points
		}
	}
	return points
}

// hasTriggerWording reports whether a description says when to use the skill. The
// wordings are English, so text in another language is given the benefit of the doubt.
func hasTriggerWording(description string) bool {
	return wording.ContainsAny(strings.ToLower(description),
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
	// Counting bytes allows for scripts without spaces, which say more in fewer characters.
	short := len(skill.Description) < ShortDescription
	if !short && hasTriggerWording(skill.Description) {
		return finding.Finding{}, false
	}
	f := finding.Finding{Cause: evidence.WeakDescription, Severity: finding.Warning, File: skill.Path, Score: new(score(skill.Description))}
	if short {
		f.Rule, f.Fix = "short-description", `Say what it does, then "Use when…" with the words that a user would type.`
		f.Evidence = fmt.Sprintf("The description is only %q (score %d of 100).", skill.Description, *f.Score)
	} else {
		f.Rule, f.Fix = "no-trigger-wording", `Add a sentence that starts "Use when…", with the words that a user would type.`
		f.Evidence = fmt.Sprintf("The description says what the skill is, but not when to use it (score %d of 100).", *f.Score)
	}
	return f, true
}
