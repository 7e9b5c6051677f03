package secret

import (
	"slices"
	"strings"
	"unicode"
)

func alternatives(words string) string { return strings.ReplaceAll(words, " ", "|") }

func always(string, int, int, int) bool { return true }

// valueIs judges a match by its secret alone.
func valueIs(judge func(value string) bool) func(string, int, int, int) bool {
	return func(text string, _, start, end int) bool { return judge(text[start:end]) }
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// filledIn tells a value from the stand-in that a manual shows in its place.
func filledIn(value string) bool {
	lower := strings.ToLower(value)
	return !strings.ContainsAny(value[:1], "$<{[%*") && strings.Trim(lower, "x*._-") != "" &&
		!slices.Contains([]string{"pass", "passwd", "pwd", "token", "secret", "postgres", "test", "guest", "ollama"}, lower) &&
		!containsAny(lower, "example", "xxxx", "-xxx", "your", "...", "…", "password", "changeme", "placeholder", "redacted", "${", "$(", "{{", Placeholder)
}

// turns counts how often a text changes between characters that are of a class and those that are not.
func turns(text string, class func(rune) bool) (n int) {
	was := false
	for _, c := range text {
		if class(c) != was {
			n, was = n+1, !was
		}
	}
	return n
}

// random holds for what a generator or a person made up: letters and digits take turns at least three times.
func random(value string) bool { return turns(value, isDigit) >= 3 && filledIn(value) }

// generated holds for a value with a long stretch that is not made of words, unlike `sk-learn-v2-notes-2024`.
func generated(value string) bool {
	const stretch = 12
	parts := strings.FieldsFunc(value, func(r rune) bool { return !isAlphanumeric(r) })
	return filledIn(value) && (turns(value, isDigit) >= 10 || slices.ContainsFunc(parts, func(part string) bool {
		return len(part) >= stretch && (turns(part, isDigit) >= 3 || 5*turns(part, unicode.IsUpper) >= 2*len(part)) ||
			len(part) >= 2*stretch && strings.ContainsFunc(part, isDigit)
	}))
}

// signed holds for the three parts of a JSON web token.
func signed(value string) bool { return strings.Count(value, ".") >= 2 && filledIn(value) }

// notWords holds for a value with a digit, padding or a capital in the middle.
func notWords(value string) bool {
	return filledIn(value) && (strings.ContainsAny(value, "0123456789=") || turns(value, unicode.IsUpper) > 4)
}

// lookBehind is how many bytes before a credential's name are read for the rest of that name.
const lookBehind = 32

// inProse holds for a name that a plain word follows, as in "the token expires". namedValue would reject that word.
func inProse(text string, match int) bool {
	name, rest, _ := strings.Cut(text[match:min(len(text), match+64)], " ")
	next, _, ended := strings.Cut(rest, " ")
	name, next = strings.TrimRight(name, ".,"), strings.TrimRight(next, ".,")
	flag := strings.Contains(text[max(0, match-lookBehind):match], "--")
	return !flag && strings.TrimFunc(name, isLetter) == "" &&
		ended && next != "" && strings.Trim(next, "abcdefghijklmnopqrstuvwxyz") == "" && !slices.Contains([]string{"is", "was", "for", "key"}, next)
}

// namedValue judges what follows a credential's name. The more firmly the text says that it is
// the credential, the less it has to look like one.
func namedValue(text string, match, start, end int) bool {
	lead, value := text[match:start], text[start:end]
	before, after := text[max(0, match-lookBehind):match], text[end:min(len(text), end+1)]
	before = before[strings.LastIndexFunc(before, func(r rune) bool { return !isAlphanumeric(r) && r != '_' && r != '-' })+1:]
	quoted := strings.ContainsAny(lead[len(lead)-1:], "\"'`")
	if !filledIn(value) || strings.Contains(strings.ToLower(before), "public") || refersElsewhere(value) || !quoted && strings.ContainsAny(after, "([") {
		return false
	}
	lower := strings.ToLower(lead)
	password := strings.HasPrefix(lower, "pass") || strings.HasPrefix(lower, "pw")
	sentence := containsAny(lower, " is", " was")
	assignment := strings.ContainsAny(lead, ":=>")
	flag := strings.HasPrefix(before, "--") && !strings.ContainsAny(lead, "`|")
	// In `DB_PASSWORD=word` and `--password=word` no program's variable can be meant, as it can in `f(password=word)`.
	literal := (flag || lead == strings.ToUpper(lead)) && strings.HasSuffix(strings.TrimRight(lead, `"'`), "=") && !strings.Contains(lead, " ")
	lastOnLine := after == "" || after == "\n" || after == "\r"
	switch {
	case strings.ContainsFunc(value, unicode.IsSpace):
		return password && quoted && (literal || sentence || strings.HasPrefix(lower, "passphrase")) && !describes(value)
	case generated(value), len(value) >= 8 && random(value) && !strings.Contains(value, "."):
		return true
	case !assignment && !sentence && !flag && (!password || !quoted), describes(value):
		return false
	case literal:
		return len(value) >= 6 || password && len(value) >= 4
	case password:
		return len(value) >= 6 && (MadeUp(value) || quoted && (assignment || sentence) || flag && len(value) >= 8 ||
			lastOnLine && len(value) >= 10 && strings.Contains(lead, ":") && !strings.ContainsAny(value, "._") && value == strings.ToLower(value))
	}
	return len(value) >= 8 && MadeUp(value) && !strings.ContainsAny(value, ".:/") && (quoted || !strings.ContainsAny(value, "_-"))
}

// looselyNamedValue judges a value that may as well be about the credential, as in `token_id=…`. So it has to look like one.
func looselyNamedValue(text string, match, start, end int) bool {
	lead, value := strings.ToLower(text[match:start]), text[start:end]
	name := lead[:strings.IndexFunc(lead, func(r rune) bool { return !isName(string(r)) })]
	about := slices.ContainsFunc(strings.Fields(otherThings), func(thing string) bool { return strings.HasSuffix(name, thing) || strings.HasSuffix(name, thing+"s") })
	public := strings.Contains(strings.ToLower(text[max(0, match-len("public_")):match]), "public")
	if about || public || !filledIn(value) || refersElsewhere(value) || describes(value) || strings.ContainsAny(value, " .") || strings.HasPrefix(text[end:], "(") {
		return false
	}
	return generated(value) || strings.HasPrefix(lead, "pass") && len(value) >= 6 && MadeUp(value)
}

// otherThings are the endings by which a name stands for something about a credential.
const otherThings = "id name file path dir url uri arn ref hash address mint type field label prefix pattern version izer"

// shortNamedValue is namedValue for `pass` and `pw`, which are also plain words, as in "first pass: cleanup".
func shortNamedValue(text string, match, start, end int) bool {
	partOfName := match > 0 && text[match-1] == '_' && strings.Contains(text[match:start], "=")
	return (partOfName || MadeUp(text[start:end])) && namedValue(text, match, start, end)
}

// MadeUp holds for letters mixed with digits or symbols, as in `hunter2`, but not for a measure such as `12-character`.
func MadeUp(value string) bool {
	number, unit, _ := strings.Cut(value, "-")
	measure := unit != "" && strings.TrimFunc(number, isDigit) == ""
	return !measure && strings.ContainsFunc(value, isLetter) && strings.ContainsAny(strings.TrimRight(value, "!"), "0123456789!@#$%^&")
}

// refersElsewhere holds for a file, an address or an option.
func refersElsewhere(value string) bool {
	return strings.Contains(value, "://") || strings.HasPrefix(value, "--") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") ||
		value[0] == '/' && (len(value) < 30 || turns(value, unicode.IsUpper) < 10) || containsAny(value, "env.", "environ", "secrets.")
}

// describes holds for a value that names or describes the credential, such as `api_key`, `required` or `DB_PASS`.
func describes(value string) bool {
	words := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return !isAlphanumeric(r) })
	variable := value == strings.ToUpper(value) && strings.Contains(value, "_")
	return variable || len(words) == 0 || slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(strings.Fields("key token secret pass pwd apikey value here my true false none null undefined string required optional "+
			"argument parameter empty unset test dummy fake mock sample include omit encrypted generated configured base64 sha256 bcrypt argon2 argon2id pbkdf2 oauth2"), word)
	})
}

// isPersonalHome holds for a path that starts at the root, and whose user is no stand-in.
func isPersonalHome(text string, _, start, end int) bool {
	if start > 0 && !strings.HasSuffix(text[:start], "file://") && (isAlphanumeric(rune(text[start-1])) || strings.ContainsAny(text[start-1:start], "_.~}/)>-")) {
		return false
	}
	home := text[start:end]
	name := strings.ToLower(strings.TrimRight(home[strings.LastIndexAny(home, `/\`)+1:], "."))
	return !strings.HasPrefix(name, "your") && !slices.Contains([]string{
		"user", "username", "name", "me", "you", "example", "shared", "public", "runner", "node", "app", "linuxbrew", "vscode",
	}, name)
}
