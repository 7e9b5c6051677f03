// Package argv holds an agent's command line once it is parsed. Each agent parses its
// own, since they disagree on which flags take values and how short ones combine.
//
// A set of flags or words is written as one string, with white space between them.
package argv

import (
	"slices"
	"strings"
)

// Line is a command line. Its zero value is one with no arguments.
type Line struct {
	// Words belong to no flag: subcommands, then a session or a prompt.
	Words []string
	flags map[string][]string
}

// Add notes that a flag was given, with any values.
func (l *Line) Add(flag string, values ...string) {
	if l.flags == nil {
		l.flags = map[string][]string{}
	}
	l.flags[flag] = append(l.flags[flag], values...)
}

// Has reports whether any of a set of flags was given.
func (l Line) Has(flags string) bool {
	for flag := range strings.FieldsSeq(flags) {
		if _, given := l.flags[flag]; given {
			return true
		}
	}
	return false
}

// Values returns all that a flag was given, in order.
func (l Line) Values(flag string) []string { return l.flags[flag] }

// Last returns the last value of a flag, or nothing.
func (l Line) Last(flag string) string {
	if values := l.flags[flag]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Is reports whether the word at a position is one of a set.
func (l Line) Is(position int, words string) bool {
	return position < len(l.Words) && Among(l.Words[position], words)
}

// Among reports whether a word is one of a set.
func Among(word, words string) bool { return slices.Contains(strings.Fields(words), word) }
