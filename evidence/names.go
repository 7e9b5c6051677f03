package evidence

import (
	"fmt"
	"slices"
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

// NoneNamed is the error for a name that no such thing has. It suggests the nearest known one, or else gives the hint.
func NoneNamed(thing, name string, known []string, hint string) error {
	if nearest := Nearest(name, known); nearest != "" {
		hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	return fmt.Errorf("no %s is named %q; %s", thing, name, hint)
}

// Named returns the skills that a person means by name: those that have it, or else
// those that answer to it, or else those whose file or folder it is.
func (h *Health) Named(name string) ([]*Vitals, error) {
	for _, means := range []func(*Vitals) bool{
		func(v *Vitals) bool { return v.Name == name },
		func(v *Vitals) bool { return v.Name == strings.TrimLeft(name, "/$") },
		func(v *Vitals) bool { return slices.Contains(v.Aliases, name) || BareName(v.Name) == name },
		func(v *Vitals) bool { return v.Path != "" && (v.Path == name || v.Folder() == name) },
		func(v *Vitals) bool {
			return strings.EqualFold(v.Name, name) || strings.HasSuffix(v.Folder(), "/"+name)
		},
	} {
		if found := slices.DeleteFunc(slices.Clone(h.Skills), func(v *Vitals) bool { return !means(v) }); len(found) > 0 {
			return found, nil
		}
	}
	names := make([]string, len(h.Skills))
	for i, v := range h.Skills {
		names[i] = v.Name
	}
	return nil, NoneNamed("skill", name, names, "`st scan` lists them")
}
