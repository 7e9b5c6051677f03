// Package chars measures and cuts text as an agent written in JavaScript does.
package chars

import (
	"strings"
	"unicode/utf16"

	"github.com/segmentio/asm/ascii"
)

// Count counts text as an agent written in JavaScript does, in UTF-16 units.
func Count(text string) int {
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
	if Count(text) <= limit {
		return text
	}
	room := limit - Count(ending)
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
