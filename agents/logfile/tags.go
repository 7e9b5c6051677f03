package logfile

import "strings"

// Tagged returns what the first pair of the named tags holds.
func Tagged(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, closed := strings.Cut(rest, "</"+tag+">")
	if !closed {
		return ""
	}
	return inner
}
