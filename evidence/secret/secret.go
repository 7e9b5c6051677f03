// Package secret recognises what must not leave a machine in a skill: credentials and home paths.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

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

// rule finds its first group. Where plausible is set, it must agree.
type rule struct {
	kind      Kind
	shape     *regexp.Regexp
	plausible func(string) bool
}

const names = `(?:passw(?:or)?d|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|secret[_-]?key|credentials?)`

var rules = sync.OnceValue(func() []rule {
	r := func(kind Kind, shape string, plausible func(string) bool) rule {
		return rule{kind, regexp.MustCompile(shape), plausible}
	}
	return []rule{
		r(PrivateKey, `(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n|[\w-]+: .*)*[A-Za-z0-9+/=]{20}[A-Za-z0-9+/=\s\\]*)`, nil),
		r("an AWS access key", `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`, filledIn),
		r("a GitHub token", `\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})`, filledIn),
		r("a GitLab token", `\b(glpat-[\w-]{20,})`, filledIn),
		r("a Slack token", `\b(xox[abeprs]-\d[\w-]{10,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,})`, filledIn),
		r("a Google API key", `\b(AIza[\w-]{35})`, filledIn),
		r("an API key", `\b(sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|npm_[A-Za-z0-9]{36}|hf_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,})`, random),
		r("a signed token", `\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})`, filledIn),
		r(Password, `://[^\s/:@]*:([^\s/@]{3,})@`, filledIn),
		r(Credential, `(?i)\b(?:bearer|basic) +([\w.~+/-]{16,}=*)`, random),
		r(Credential, `(?i)`+names+`["']?(?: *[:=] *| +)["']?([\w+/~!@#%^*-]{8,}=*)(?:[^\w.(\[]|\.\s|\.?$)`, random),
		r(HomePath, `(?:^|[^\w.~}/)>-]|file://)((?:/Users/|/home/|[A-Za-z]:\\+Users\\+)[\pL\d][\pL\d._-]*)`, somebodys),
	}
})

// Find lists the credentials and home paths in a text, in order and without overlap. Examples such
// as `your-token-here`, `$TOKEN` and `/home/user` are none.
func Find(text string) []Hit {
	var hits []Hit
	for _, r := range rules() {
		for _, at := range r.shape.FindAllStringSubmatchIndex(text, -1) {
			if r.plausible == nil || r.plausible(text[at[2]:at[3]]) {
				hits = append(hits, Hit{Kind: r.kind, Start: at[2], End: at[3]})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(a.Start, b.Start) })
	kept, line, from := hits[:0], 1, 0
	for _, hit := range hits {
		if n := len(kept); n > 0 && hit.Start < kept[n-1].End {
			kept[n-1].End = max(kept[n-1].End, hit.End)
			continue
		}
		line += strings.Count(text[from:hit.Start], "\n")
		hit.Line, from = line, hit.Start
		kept = append(kept, hit)
	}
	return kept
}

// Redact writes `<secret>` for each credential and `~` for each home folder.
func Redact(text string) string {
	var out strings.Builder
	from := 0
	for _, hit := range Find(text) {
		out.WriteString(text[from:hit.Start])
		from = hit.End
		if hit.Kind == HomePath {
			out.WriteString("~")
		} else {
			out.WriteString("<secret>")
		}
	}
	return out.String() + text[from:]
}

var sensitive = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + names + `|(?:^|[_-])(?:key|pass|pwd|pw|pat|auth|authorization|cookie|dsn)(?:$|[_-])`)
})

// Named reports whether the name of a variable, flag or header says that its value is a credential.
func Named(name string) bool { return sensitive().MatchString(name) }

// filledIn tells a value from the stand-in that a manual shows in its place.
func filledIn(value string) bool {
	lower := strings.ToLower(value)
	return !strings.ContainsAny(value[:1], "$<{[%*") &&
		!slices.Contains([]string{"pass", "passwd", "pwd", "token", "secret", "postgres", "test", "guest"}, lower) &&
		!slices.ContainsFunc([]string{"example", "xxxx", "your", "...", "password", "changeme", "placeholder", "redacted"},
			func(mark string) bool { return strings.Contains(lower, mark) })
}

// random holds for what a generator or a person made up, and not for words or identifiers: letters
// and digits take turns at least three times.
func random(value string) bool {
	turns, wasDigit := 0, false
	for _, c := range value {
		if digit := '0' <= c && c <= '9'; digit != wasDigit {
			turns, wasDigit = turns+1, digit
		}
	}
	return turns >= 3 && filledIn(value)
}

func somebodys(home string) bool {
	name := strings.ToLower(strings.TrimRight(home[strings.LastIndexAny(home, `/\`)+1:], "."))
	return !strings.HasPrefix(name, "your") && !slices.Contains([]string{
		"user", "username", "name", "me", "you", "example", "shared", "public", "runner", "node", "app", "linuxbrew", "vscode",
	}, name)
}
