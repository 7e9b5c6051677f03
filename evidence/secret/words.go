package secret

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// RedactWords is Redact for the words of a command. There a word's place can be trusted, so it also
// hides whatever stands where a credential would.
func RedactWords(words []string) []string {
	clean := make([]string, len(words))
	runs := func(programs ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(programs, path.Base(w)) })
	}
	takesPassword := runs("mysql", "mysqldump", "mariadb", "sshpass", "login", "mongo", "mongosh", "7z")
	for i, word := range words {
		before := ""
		if i > 0 {
			before = words[i-1]
		}
		bare := strings.Trim(word, `"'`)
		name, value, _ := strings.Cut(bare, "=")
		header, credential, _ := strings.Cut(bare, ":")
		switch {
		case isVariable(bare), isVariable(value), isVariable(credential[strings.LastIndexByte(credential, ' ')+1:]):
			clean[i] = Redact(word)
		case value != "" && isName(name) && named(name):
			clean[i] = name + "=" + Placeholder
		case credential != "" && isName(header) && named(header) && strings.HasPrefix(before, "-"):
			clean[i] = `"` + header + ": " + Placeholder + `"`
		case takesPassword && strings.HasPrefix(word, "-p") && len(word) > 2:
			clean[i] = "-p" + Placeholder
		case !strings.HasPrefix(word, "-") && precedesSecret(before, takesPassword), (before == "-u" || before == "--user") && credential != "",
			before == "-a" && runs("redis-cli"), (before == "--body" || before == "-b") && runs("secret"), opaque(bare), opaque(value):
			clean[i] = Placeholder
		default:
			clean[i] = withoutSecretFields(Redact(word))
		}
	}
	return clean
}

// RedactField is Redact for the JSON value of a named argument. It reports false if all of the value is to be left out.
func RedactField(name, value string) (string, bool) {
	if named(name) || opaque(strings.Trim(value, `"`)) {
		return "", false
	}
	return withoutSecretFields(Redact(value)), true
}

var sensitive = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + names + `|(?:^|[_-])(?:key|pass|pwd|pw|pat|auth|authorization|cookie|dsn)(?:$|[_-])`)
})

// named reports whether the name of a variable, flag or header says that its value is a credential.
func named(name string) bool { return sensitive().MatchString(name) }

// precedesSecret reports whether a word says that the next one is a credential.
func precedesSecret(word string, takesPassword bool) bool {
	return isName(word) && named(word) && (strings.HasPrefix(word, "-") || strings.Contains(word, "_") || word == "passwd" || word == "AUTH") || word == "-p" && takesPassword
}

// withoutSecretFields hides all of a URL's query, a form or a piece of JSON that has a field for a credential.
func withoutSecretFields(word string) string {
	for i, r := range word {
		if r != '=' && r != ':' {
			continue
		}
		key := strings.TrimRight(word[:i], `"'\ `)
		from := strings.LastIndexFunc(key, func(r rune) bool { return !isName(string(r)) })
		if !named(key[from+1:]) || strings.HasPrefix(word[i+1:], Placeholder) || from < 0 && r == ':' {
			continue
		}
		if address, _, query := strings.Cut(strings.Trim(word, `"'`), "?"); query && strings.Contains(address, "://") {
			return `"` + address + "?" + Placeholder + `"`
		}
		return Placeholder
	}
	return word
}

func isVariable(word string) bool {
	return strings.HasPrefix(strings.Trim(word, `"`), "$") && isName(strings.Trim(word, `"${}`))
}

// opaque holds for a long run of letters and digits, which may be a key of any make.
func opaque(word string) bool {
	return len(word) >= 24 && isName(word) && !strings.ContainsAny(word, "-_") && strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
}

func isName(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !isAlphanumeric(r) && r != '-' && r != '_' })
}
