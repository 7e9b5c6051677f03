package rank

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/unicode/norm"
)

// eachWord visits the words of text as they are written. Scripts that put no space
// between words, or glue endings to them, yield every pair of neighbouring characters.
func eachWord(text string, visit func(word string)) {
	start := -1
	// previous is where the last character of an unspaced run began.
	previous, paired := -1, false
	for i, r := range text + " " {
		letter, unspaced := 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9', false
		if r >= utf8.RuneSelf {
			unspaced = isUnspaced(r)
			letter = !unspaced && unicode.In(r, unicode.L, unicode.M, unicode.N)
		}
		if letter && start < 0 {
			start = i
		} else if !letter && start >= 0 {
			visit(text[start:i])
			start = -1
		}
		switch {
		case unspaced && previous >= 0:
			visit(text[previous : i+utf8.RuneLen(r)])
			previous, paired = i, true
		case unspaced:
			previous, paired = i, false
		case previous >= 0:
			if !paired {
				visit(text[previous:i])
			}
			previous = -1
		}
	}
}

func isUnspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// fold removes case, width and accents, which people type inconsistently.
func fold(word string) string {
	word = strings.ToLower(word)
	if len(word) == utf8.RuneCountInString(word) {
		return word
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFKD.String(word)))
}

// stemLength cuts long stems, which joins the words of a family that a stemmer
// keeps apart, and stands in for a stemmer in the languages that get none.
const stemLength = 6

// maxWord is the length in bytes of the longest word. Longer ones are data.
const maxWord = 64

// stem returns the term that a written word stands for, or "" for one that says nothing.
func stem(word string) string {
	if len(word) > maxWord {
		return ""
	}
	word = fold(word)
	if len(word) < 2 || functionWords()[word] || !strings.ContainsFunc(word, isContent) {
		return ""
	}
	// The stemmer leaves the plural of an abbreviation, such as PDFs, alone.
	if len(word) > 3 && !strings.ContainsAny(word, "aeiouy") {
		word = strings.TrimSuffix(word, "s")
	}
	env := snowballstem.NewEnv(word)
	if first, _ := utf8.DecodeRuneInString(word); unicode.Is(unicode.Cyrillic, first) {
		russian.Stem(env)
	} else {
		english.Stem(env)
	}
	word = env.Current()
	if runes := []rune(word); len(runes) > stemLength {
		return string(runes[:stemLength])
	}
	return word
}

// isContent is false for digits, and for hiragana, in which Japanese writes its grammar.
func isContent(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Hiragana, r) }

func wordSet(words string, key func(string) string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[key(word)] = true
	}
	return set
}

// functionWords are articles, pronouns and other words that name no subject.
var functionWords = sync.OnceValue(func() map[string]bool {
	return wordSet(`
		about above after again against all already also am an and another any anything are aren as at be because been
		before being below between both but by can cannot could couldn did didn do does doesn doing don down during each eg
		either else etc even ever every few for from further had has have having he her here him his how however ie if in into
		is isn it its itself just let ll may me might more most much must my myself no nor not now of off ok okay on once one only onto or
		other our ours out over own per please rather re really same shall she should so some something still such than thank thanks that
		the their them then there these they this those though through to too under until up upon us ve very via vs was wasn we
		were what when whenever where whether which while who whom whose why will with within without won would yes yet you your
		use used uses using

		aber als auch auf aus bei bitte das dass dem den der des die diese diesem diesen dieser dieses du ein eine einem einen einer
		es für ich im ist kann kannst mein meine mich mir mit nach nicht oder sich sie sind über um und uns vom von vor warum wenn wie wir wird zu zum zur
		al como con cual cuando de del el ella en esta este esto favor la las lo los mi mis para pero por porque que se sin sobre su sus un una uno
		au aux avec ce ces cette dans elle est et il je le les leur ma mes moi mon ne nous ou par pas pour pourquoi quand qui sont sur tu une vous
		ao com da dos em isso meu minha na nao nas nos os seu sua uma voce
		che dei della di gli nel non questo sono
		dat deze dit een het ik met niet te van voor wat zijn
		без бы вы где да для до его если есть же за из или как когда ли мне мой мы на не нет но он она от по пожалуйста при так то ты что чтобы эта эти это этот
		一下 一个 什么 可以 如何 怎么 我们 我的 这个 那个 帮我 请帮 使用 用户`, fold)
})

// everydayTerms turn up in any request to a coding agent, whatever skills it has. They are
// listed because a small index cannot show that they are common.
var everydayTerms = sync.OnceValue(func() map[string]bool {
	return wordSet(`
		add agent ask back bad best better call change check code come continue create current day done file find first fix folder
		get give go good great help keep know last like line little look lot made make many mean need new next old part
		put read right run say see seem set show start stop sure take task tell thing think time today try turn two three
		update user want way week well work write wrong`, stem)
})
