// Package budget describes the room that an agent gives its listing, and each skill's share of it.
package budget

// Budget is the room that an agent gives its listing in the current project.
type Budget struct {
	// Chars is the limit; 0 means that there is none.
	Chars int
	// NamesFree is set if the skills that are listed by name only do not count towards the limit.
	NamesFree bool
	// Fixed is what is spent on text other than the entries of the skills on disk.
	Fixed int
	// Basis says where the limit comes from, and Raise how to lift it.
	Basis, Raise string
	// Assumed is set if the limit depends on something that neither the files nor the record show.
	Assumed bool
	// Fit divides a limit among the skills as the agent would, leaving out those whose paths are in
	// without. Like Setting, it only computes, and is nil where there is no limit.
	Fit func(chars int, without map[string]bool) []Share
	// TokensPerChar is what each character that the budget counts costs in a text. It is set along with Fit.
	TokensPerChar func(text string) float64
	// Setting describes the change that gives the listing so many characters, or returns "" if none can.
	// Limit is what it really gives, as a setting may be coarse.
	Setting func(chars int) (text string, limit int)
}

// Share is one skill's part of a listing, in characters.
type Share struct {
	// Path is empty for an entry of the agent's own.
	Path        string
	Wants, Gets int
	Fit         Fit
}

// Fit is how much of its entry a skill gets.
type Fit string

// The fits.
const (
	InFull    Fit = "in-full"
	Cut       Fit = "cut-short"
	BareEntry Fit = "name-only"
	Omitted   Fit = "omitted"
)
