// Package secret recognises credentials and home paths, and masks them. Text that st takes from
// a file or a log passes through Mask before it is stored, shown or written out.
package secret

import (
	"strings"
)

// Placeholder takes a credential's place.
const Placeholder = "<secret>"

// Kind says what was found, in words that fit after "holds".
type Kind string

// The kinds that callers tell apart. Every other kind names a vendor's token.
const (
	HomePath   Kind = "a home path"
	PrivateKey Kind = "a private key"
	Password   Kind = "a password in a URL"
	Credential Kind = "a credential"
)

// Hit is one place in a text: text[Start:End], on a line that counts from 1.
type Hit struct {
	Kind       Kind
	Line       int
	Start, End int
}

// Find lists the credentials and home paths in a text, in order and without overlap. Examples such
// as `your-token-here`, `$TOKEN` and `/home/user` are none.
func Find(text string) []Hit { return find(text, allRules()) }

// Mask writes the Placeholder for each credential. Every line keeps its number, and masking twice changes nothing more.
func Mask(text string) string { return replace(text, find(text, credentialRules())) }

// Redact is Mask for text that other people get: it also writes `~` for each home folder.
func Redact(text string) string { return replace(text, Find(text)) }

// Holds reports whether a text has a credential in it.
func Holds(text string) bool { return len(find(text, credentialRules())) > 0 }

func replace(text string, hits []Hit) string {
	if len(hits) == 0 {
		return text
	}
	var out strings.Builder
	from := 0
	for _, hit := range hits {
		out.WriteString(text[from:hit.Start])
		from = hit.End
		if hit.Kind == HomePath {
			out.WriteString("~")
		} else {
			out.WriteString(Placeholder + strings.Repeat("\n", strings.Count(text[hit.Start:hit.End], "\n")))
		}
	}
	return out.String() + text[from:]
}
