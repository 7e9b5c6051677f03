package patterns

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence/secret"
)

// hidden takes a credential's place.
const hidden = "<secret>"

// withoutSecrets hides what looks like a credential, and what stands where one would.
func withoutSecrets(words []string) []string {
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
			clean[i] = secret.Redact(word)
		case value != "" && isName(name) && secret.Named(name):
			clean[i] = name + "=" + hidden
		case credential != "" && isName(header) && secret.Named(header) && isOption(before):
			clean[i] = `"` + header + ": " + hidden + `"`
		case takesPassword && strings.HasPrefix(word, "-p") && len(word) > 2:
			clean[i] = "-p" + hidden
		case !isOption(word) && announces(before, takesPassword), (before == "-u" || before == "--user") && credential != "",
			before == "-a" && runs("redis-cli"), (before == "--body" || before == "-b") && runs("secret"), opaque(bare), opaque(value):
			clean[i] = hidden
		default:
			clean[i] = withoutSecretFields(secret.Redact(word))
		}
	}
	return clean
}

// announces reports whether a word says that the next one is a credential.
func announces(word string, takesPassword bool) bool {
	return isName(word) && secret.Named(word) && (isOption(word) || strings.ContainsAny(word, "_")) || word == "-p" && takesPassword
}

// withoutSecretFields hides all of a URL's query, a form or a piece of JSON that has a field for a credential.
func withoutSecretFields(word string) string {
	for i, r := range word {
		if r != '=' && r != ':' {
			continue
		}
		key := strings.TrimRight(word[:i], `"'\ `)
		from := strings.LastIndexFunc(key, func(r rune) bool { return !isName(string(r)) })
		if !secret.Named(key[from+1:]) || strings.HasPrefix(word[i+1:], hidden) || from < 0 && r == ':' {
			continue
		}
		if address, _, query := strings.Cut(strings.Trim(word, `"'`), "?"); query && strings.Contains(address, "://") {
			return `"` + address + "?" + hidden + `"`
		}
		return hidden
	}
	return word
}

func isVariable(word string) bool {
	return strings.HasPrefix(strings.Trim(word, `"`), "$") && isName(strings.Trim(word, `"${}`))
}

// opaque holds for a long run of letters and digits, which may be a key of any make.
func opaque(word string) bool {
	return len(word) >= 24 && !strings.ContainsFunc(word, notInWord) && strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
}
