package agents

import (
	"strings"
	"unicode/utf16"

	"github.com/segmentio/asm/ascii"

	"github.com/go-json-experiment/json"
)

// Length counts text as an agent written in JavaScript does, in UTF-16 units.
func Length(text string) int {
	n := 0
	for line := range strings.Lines(text) {
		// Most lines of a skill are ASCII, which can be told many bytes at a time.
		if ascii.ValidString(line) {
			n += len(line)
			continue
		}
		for _, r := range line {
			n += utf16.RuneLen(r)
		}
	}
	return n
}

// Cut shortens text to at most limit units, the last being the given ending.
func Cut(text string, limit int, ending string) string {
	if Length(text) <= limit {
		return text
	}
	room := limit - Length(ending)
	for i, r := range text {
		room -= utf16.RuneLen(r)
		if room < 0 {
			return text[:i] + ending
		}
	}
	return text
}

// LineAt returns the number of the line that holds the byte at offset.
func LineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}

// Tagged returns what the first pair of the named tags holds.
func Tagged(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, closed := strings.Cut(rest, "</"+tag+">")
	if !closed {
		return ""
	}
	return inner
}

// JSON writes a value compactly, with the keys of maps sorted. It is empty for what JSON
// cannot hold, such as text that is not UTF-8.
func JSON(value any) string {
	text, _ := json.Marshal(value, json.Deterministic(true))
	return string(text)
}
