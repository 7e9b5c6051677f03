package evidence

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that word is most likely a slip for, or "" if none is close.
func Nearest(word string, candidates []string) string {
	word = strings.ToLower(word)
	nearest, least := "", max(2, len(word)/3)+1
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance := min(levenshtein.ComputeDistance(word, lower), levenshtein.ComputeDistance(word, BareName(lower)))
		if distance < least && distance < len(word) {
			nearest, least = candidate, distance
		}
	}
	return nearest
}
