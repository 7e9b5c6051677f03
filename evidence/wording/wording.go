// Package wording owns the pieces of English that findings and reports share:
// plurals, lists of names and shortened texts.
package wording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/st/evidence/secret"
)

// Count puts a number before a noun with a regular plural.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List joins words as a sentence does: "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Some lists the first names, and counts the rest.
func Some(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// Shorten cuts a text to at most so many characters, of which the last is then an ellipsis.
// It masks credentials first, since one that is cut short can no longer be recognised.
func Shorten(text string, most int) string {
	text = secret.Mask(text)
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// Excerpt quotes the first characters of a text.
func Excerpt(text string, most int) string { return strconv.Quote(Shorten(text, most+1)) }

// ContainsAny reports whether a text has any of some phrases.
func ContainsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
