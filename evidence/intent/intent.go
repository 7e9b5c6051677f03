// Package intent guesses from a prompt's words what kind of work it asks for.
package intent

import (
	"strings"
	"unicode"
)

// Intent is what a piece of work is for. It is empty where nothing shows that.
type Intent string

// The intents.
const (
	Debug     Intent = "debug"
	Implement Intent = "implement"
	Refactor  Intent = "refactor"
	Test      Intent = "test"
	Explore   Intent = "explore"
	Document  Intent = "document"
)

// requestBytes is how much of a prompt is taken for the request; the rest is detail.
const requestBytes = 240

// Of reads the intent from the first telling word of an English prompt. A verb of
// making yields to its object, so that "add tests" is about testing.
func Of(prompt string) (intent Intent) {
	const reach = 4
	since := 0
	request := strings.ToLower(prompt[:min(len(prompt), requestBytes)])
	for word := range strings.FieldsFuncSeq(request, func(r rune) bool { return !unicode.IsLetter(r) }) {
		told := ofWord(word)
		switch {
		case intent == "" && told != Implement && told != "":
			return told
		case intent == "":
			intent = told
		case since == reach, word == "and", word == "with":
			return intent
		case told == Test, told == Document:
			return told
		default:
			since++
		}
	}
	return intent
}

func ofWord(word string) Intent {
	switch word {
	case "fix", "debug", "bug", "broken", "fails", "failing", "crash", "crashes", "error", "regression", "flaky":
		return Debug
	case "add", "implement", "create", "build", "write", "support", "feature":
		return Implement
	case "refactor", "rename", "extract", "simplify", "restructure", "reorganize", "reorganise", "cleanup", "tidy":
		return Refactor
	case "test", "tests", "coverage", "tdd":
		return Test
	case "explain", "understand", "explore", "investigate", "review", "inspect", "how", "where":
		return Explore
	case "document", "documentation", "docs", "readme", "changelog", "docstring", "docstrings":
		return Document
	}
	return ""
}
