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
	IntentDebug     Intent = "debug"
	IntentImplement Intent = "implement"
	IntentRefactor  Intent = "refactor"
	IntentTest      Intent = "test"
	IntentExplore   Intent = "explore"
	IntentDocument  Intent = "document"
)

// requestBytes is how much of a prompt is taken for the request; the rest is detail.
const requestBytes = 240

// IntentOf reads the intent from the first telling word of an English prompt. A verb of
// making yields to its object, so that "add tests" is about testing.
func IntentOf(prompt string) (intent Intent) {
	const reach = 4
	since := 0
	request := strings.ToLower(prompt[:min(len(prompt), requestBytes)])
	for word := range strings.FieldsFuncSeq(request, func(r rune) bool { return !unicode.IsLetter(r) }) {
		told := intentOfWord(word)
		switch {
		case intent == "" && told != IntentImplement && told != "":
			return told
		case intent == "":
			intent = told
		case since == reach, word == "and", word == "with":
			return intent
		case told == IntentTest, told == IntentDocument:
			return told
		default:
			since++
		}
	}
	return intent
}

func intentOfWord(word string) Intent {
	switch word {
	case "fix", "debug", "bug", "broken", "fails", "failing", "crash", "crashes", "error", "regression", "flaky":
		return IntentDebug
	case "add", "implement", "create", "build", "write", "support", "feature":
		return IntentImplement
	case "refactor", "rename", "extract", "simplify", "restructure", "reorganize", "reorganise", "cleanup", "tidy":
		return IntentRefactor
	case "test", "tests", "coverage", "tdd":
		return IntentTest
	case "explain", "understand", "explore", "investigate", "review", "inspect", "how", "where":
		return IntentExplore
	case "document", "documentation", "docs", "readme", "changelog", "docstring", "docstrings":
		return IntentDocument
	}
	return ""
}
