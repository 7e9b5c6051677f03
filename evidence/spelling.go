package evidence

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Composed joins each letter with its accents. Keyboards type é as one character, and macOS often stores it as two.
func Composed(name string) string { return norm.NFC.String(name) }

// SameName reports whether two names differ at most in how their accents are written.
func SameName(a, b string) bool { return Composed(a) == Composed(b) }

// Folded is the same for all the spellings that a Mac's disk takes for one name.
func Folded(name string) string { return strings.ToLower(Composed(name)) }

// Lookup returns what an index has for a name, or else for the name with its accents written the other way.
func Lookup[T any](index map[string]T, name string) T {
	if found, ok := index[name]; ok || !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return found
	} else if found, ok := index[Composed(name)]; ok {
		return found
	}
	return index[norm.NFD.String(name)]
}
