package chars

import (
	"sort"
	"unicode/utf8"
)

// Tokenizer is whose models a text is sent to. It decides what the text costs, which is not
// what the text takes of an agent's own budget: that is counted in characters, cells or bytes.
type Tokenizer int

// The tokenizers. AnyModel is the mean of the others, for an agent that works with all models.
const (
	Anthropic Tokenizer = iota
	OpenAI
	Google
	AnyModel
)

// rates is the tokens that 100 characters take, by Tokenizer. Each makes the estimate equal the
// tokenizer's total on the translated messages of Debian's programs and GNOME's help, or for emoji and
// symbols on lines of Markdown. docs/reference/methods.md names the tokenizers and gives the errors,
// which were measured on other texts: public skills, the Debian Handbook and LibreOffice's messages.
type rates [AnyModel]int

var (
	han     = rates{105, 85, 75}
	emoji   = rates{200, 100, 95}
	unnamed = rates{150, 35, 45} // measured on Armenian and Georgian
)

// scripts divides all of Unicode above ASCII. Each range ends where the next starts.
var scripts = [...]struct {
	first rune
	rates rates
}{
	{0x80, rates{85, 35, 40}},   // accented Latin
	{0x370, rates{125, 35, 40}}, // Greek
	{0x400, rates{60, 30, 30}},  // Cyrillic
	{0x530, unnamed},
	{0x590, rates{105, 50, 60}}, // Hebrew
	{0x600, rates{115, 35, 35}}, // Arabic
	{0x700, unnamed},
	{0x900, rates{130, 35, 30}}, // Devanagari
	{0x980, rates{210, 35, 25}}, // the other Indic scripts
	{0xE00, rates{180, 45, 35}}, // Thai
	{0xE80, unnamed},
	{0x1E00, rates{315, 60, 50}}, // the letters that Vietnamese adds
	{0x1F00, unnamed},
	{0x2000, rates{60, 50, 30}}, // dashes, quotes, arrows and box drawing
	{0x2600, emoji},
	{0x2C00, unnamed},
	{0x3000, han},               // its punctuation
	{0x3040, rates{95, 65, 40}}, // kana
	{0x3100, han},
	{0xA000, unnamed},
	{0xAC00, rates{130, 70, 65}}, // Hangul
	{0xD800, unnamed},
	{0xFE00, emoji},
	{0xFF00, han}, // full-width forms
	{0x10000, emoji},
}

// Tokens estimates what a text costs in a request. ASCII goes by the agents' own rules of thumb.
func (t Tokenizer) Tokens(text string) int {
	ascii, hundredths := 0, 0
	for text != "" {
		n := asciiPrefix(text)
		r, size := utf8.DecodeRuneInString(text[n:])
		if size > 0 {
			hundredths += t.rate(r)
		}
		ascii, text = ascii+n, text[n+size:]
	}
	perToken := 4
	if t == Anthropic {
		perToken = 3
	}
	return (100*ascii + perToken*hundredths + 100*perToken - 1) / (100 * perToken)
}

func (t Tokenizer) rate(r rune) int {
	all := scripts[sort.Search(len(scripts), func(i int) bool { return scripts[i].first > r })-1].rates
	if t == AnyModel {
		return (all[Anthropic] + all[OpenAI] + all[Google]) / len(all)
	}
	return all[t]
}
