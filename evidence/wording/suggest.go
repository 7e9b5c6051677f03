package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"example.com/st/evidence"
)

// Nearest returns the candidate that word is most likely a slip for, or "" if none is close.
func Nearest(word string, candidates []string) string {
	word = strings.ToLower(word)
	nearest, least := "", min(max(2, len(word)/3)+1, len(word))
	// A whole name wins over one that is as close only without its prefix.
	for _, bare := range []bool{false, true} {
		for _, candidate := range candidates {
			name := strings.ToLower(candidate)
			if bare {
				name = evidence.BareName(name)
			}
			if distance := levenshtein.ComputeDistance(word, name); distance < least {
				nearest, least = candidate, distance
			}
		}
	}
	// Some agents give a plugin's skill no prefix, though its instructions use one.
	if bare := evidence.BareName(word); nearest == "" && slices.Contains(candidates, bare) {
		return bare
	}
	return nearest
}

// soleWithWord returns the one candidate that has word as a part of its name, as using-jira has jira.
func soleWithWord(word string, candidates []string) (sole string) {
	for _, candidate := range candidates {
		if strings.Contains(strings.ToLower("-"+evidence.BareName(candidate)+"-"), strings.ToLower("-"+word+"-")) {
			if sole != "" && sole != candidate {
				return ""
			}
			sole = candidate
		}
	}
	return sole
}

// UnknownName is the error for a name that no such thing has. It suggests the nearest known one, or else gives the hint.
func UnknownName(thing, name string, known []string, hint string) error {
	if nearest := cmp.Or(Nearest(name, known), soleWithWord(name, known)); nearest != "" {
		hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	return fmt.Errorf("no %s is named %q; %s", thing, name, hint)
}

// AmbiguousID is the error for the start of an id that several things have, two of which it names.
func AmbiguousID(thing, prefix, one, another string) error {
	return fmt.Errorf("%q starts the ids of several %ss, such as %s and %s; give more of it", prefix, thing, one, another)
}
