// Package chars measures and cuts text as an agent written in JavaScript does, and estimates its tokens.
package chars

import (
	"encoding/binary"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// Count counts text as an agent written in JavaScript does, in UTF-16 units.
func Count(text string) int {
	n := len(text)
	for text != "" {
		text = text[asciiPrefix(text):]
		if r, size := utf8.DecodeRuneInString(text); size > 0 {
			n, text = n-size+utf16.RuneLen(r), text[size:]
		}
	}
	return n
}

// asciiPrefix is the number of ASCII bytes that text starts with. Most of a skill is ASCII, which can be told eight bytes at a time.
func asciiPrefix(text string) (n int) {
	for len(text)-n >= 8 && binary.LittleEndian.Uint64([]byte(text[n:n+8]))&0x8080808080808080 == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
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

var escaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")
})

// EscapeXML writes text as agents do in a listing of XML.
func EscapeXML(text string) string { return escaper().Replace(text) }

// LineAt returns the number of the line that holds the byte at offset.
func LineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}
