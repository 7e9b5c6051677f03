package wording

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// ShellQuote writes text so that it stays one word of a command that a person is told to run.
func ShellQuote(text string) string {
	if text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789-_.:/@=+,") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// ShellCommand joins words into a command line in which each stays one word.
func ShellCommand(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellQuote(word)
	}
	return strings.Join(quoted, " ")
}

// YAMLQuote writes text as a quoted YAML value. Go's escapes are all YAML's too.
func YAMLQuote(text string) string { return strconv.Quote(text) }

// OneLine turns each run of white space into one space, and trims the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// VersionIn picks the version out of what a program says about itself.
func VersionIn(answer string) string {
	for word := range strings.FieldsSeq(answer) {
		if word = strings.TrimPrefix(word, "v"); strings.Contains(word, ".") && word[0] >= '0' && word[0] <= '9' {
			return strings.TrimRight(word, ".,")
		}
	}
	return ""
}

// CompareVersions orders dotted version numbers.
func CompareVersions(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(x, y string) int {
		m, _ := strconv.Atoi(x)
		n, _ := strconv.Atoi(y)
		return cmp.Compare(m, n)
	})
}
