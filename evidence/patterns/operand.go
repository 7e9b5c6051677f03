package patterns

import (
	"slices"
	"strings"

	"example.com/st/evidence/command"
	"example.com/st/evidence/secret"
)

// mayBePassword reports whether a word of a step's command could be a password that nothing marks as
// one. Such a word becomes a placeholder even if it never varies.
func mayBePassword(step, before, word string) bool {
	name, value, assigned := strings.Cut(word, "=")
	if !assigned || !isName(name) {
		name, value = before, word
	}
	value = strings.Trim(value, `"'`)
	own := strings.Fields(step)
	switch {
	case value == "", isOption(word) && !assigned, slices.Contains(own, value), strings.HasPrefix(value, own[0]+"@"), strings.Contains(value, secret.Placeholder):
		return false
	case strings.ContainsAny(value[:1], "$<>.~/"), strings.Contains(value, "/"), command.IsFile(value, ""), len(value) < 4, isNumber(value) && len(value) < 6:
		return false
	case secret.MadeUp(value) && len(value) >= 6 && !strings.ContainsAny(value, " .:_-"):
		return !command.WellKnown(value)
	}
	// Where a well-known program takes a password is known, and a long option or a variable says what its value is.
	labelled := strings.HasPrefix(name, "--") || assigned
	known := command.WellKnown(step) && !command.IsInterpreter(own[0]) || command.Depth(own[0], nil) > 0
	return !labelled && !known && !command.IsSubcommand(value) && !command.WellKnown(value)
}
