// Package intent reads what kind of work a prompt asks for. That labels nothing until the steps bear it out.
package intent

import (
	"strings"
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

// Work names the kind of work in a sentence. It is empty for no intent.
func (i Intent) Work() string {
	return map[Intent]string{
		Debug: "fixing a fault", Implement: "writing new code", Refactor: "refactoring", Test: "testing", Explore: "looking something up", Document: "writing documentation",
	}[i]
}

// requestBytes is how much of a prompt is taken for the request; the rest is detail.
const requestBytes = 240

var sentenceEnds = strings.NewReplacer("! ", ". ", "? ", ". ", "; ", ". ")

// Of reads the intent from the first sentence of an English prompt that starts with a known verb.
// The same word later in a sentence, or as part of a file's name, says nothing of what is asked.
func Of(prompt string) Intent {
	for line := range strings.Lines(strings.ToLower(prompt[:min(len(prompt), requestBytes)])) {
		for sentence := range strings.SplitSeq(sentenceEnds.Replace(line), ". ") {
			if asked := ofSentence(strings.Fields(sentence)); asked != "" {
				return asked
			}
		}
	}
	return ""
}

func ofSentence(words []string) Intent {
	for i, word := range words {
		switch bare(word) {
		case "", "please", "can", "could", "would", "you", "i", "we", "want", "need", "to", "help", "me", "let's", "lets", "now", "ok", "okay", "then", "just":
			continue
		case "fix", "debug":
			return Debug
		case "refactor", "rename", "simplify", "restructure", "reorganize", "reorganise", "tidy":
			return Refactor
		case "test":
			return Test
		case "document":
			return Document
		case "explain", "explore", "investigate", "how", "where", "why":
			return Explore
		case "add", "implement", "create", "build", "write":
			return ofObject(words[i+1:], Implement)
		case "update", "improve":
			return ofObject(words[i+1:], "")
		}
		break
	}
	return ""
}

// ofObject lets the thing that is made decide, so that "add tests" is about testing and "create a release" about no code.
func ofObject(words []string, otherwise Intent) Intent {
	const longestObject = 4
	for _, word := range words[:min(len(words), longestObject)] {
		switch bare(word) {
		case "and", "with", "for", "to", "that", "in":
			return otherwise
		case "test", "tests", "coverage":
			return Test
		case "documentation", "docs", "readme", "docstring", "docstrings":
			return Document
		case "release", "tag", "commit", "branch", "pr", "changelog":
			otherwise = ""
		}
	}
	return otherwise
}

func bare(word string) string { return strings.Trim(word, `.,:;!?*-"`) }
