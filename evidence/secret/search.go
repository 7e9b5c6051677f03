package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// rule describes one shape of secret. All that st prints is searched, so a rule's regular
// expression is compiled and tried only where the text has one of the rule's starts.
type rule struct {
	kind Kind
	// starts has, separated by spaces, the texts with which a match can begin, in any case.
	starts string
	// inWord lets a match begin in the middle of a word, as in PGPASSWORD.
	inWord bool
	// shape matches from the start. Its one group that takes part in a match is the secret.
	shape string
	// plausible must agree, given the text and the secret's place in it.
	plausible func(text string, match, start, end int) bool
}

// candidate is a rule under one of its starts.
type candidate struct {
	*rule
	number  int
	start   string
	pattern func() *regexp.Regexp
}

// index has the candidates by the first two bytes of their starts.
type index [1 << 10][]candidate

// slot is the same for a letter's two cases.
func slot(first, second byte) int { return int(first&31)<<5 | int(second&31) }

// maxRules bounds the rules of an index.
const maxRules = 32

func newIndex(rules []rule) *index {
	var all index
	for i := range rules {
		pattern := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + rules[i].shape + `)`) })
		for start := range strings.FieldsSeq(rules[i].starts) {
			at := slot(start[0], start[1])
			all[at] = append(all[at], candidate{&rules[i], i, start, pattern})
		}
	}
	return &all
}

var (
	credentialRules = sync.OnceValue(func() *index { return newIndex(credentials()) })
	allRules        = sync.OnceValue(func() *index { return newIndex(append(credentials(), homePaths()...)) })
)

func find(text string, rules *index) []Hit {
	var hits []Hit
	// A rule is not tried again inside a value that it has judged, which keeps the search linear.
	var resume [maxRules]int
	for i := 0; i+1 < len(text); i++ {
		for _, c := range rules[slot(text[i], text[i+1])] {
			if i < resume[c.number] || !c.inWord && !startsWord(text, i) || !strings.EqualFold(text[i:min(len(text), i+len(c.start))], c.start) {
				continue
			}
			groups := c.pattern().FindStringSubmatchIndex(text[i:])
			if groups == nil {
				continue
			}
			group := 2 + slices.IndexFunc(groups[2:], func(at int) bool { return at >= 0 })
			start, end := i+groups[group], i+groups[group+1]
			if c.plausible(text, i, start, end) {
				hits = append(hits, Hit{Kind: c.kind, Start: start, End: end})
			} else if end-start < longValue {
				continue // it may hold a secret of its own, as in `token: password=…`
			}
			resume[c.number] = end
		}
	}
	return merge(text, hits)
}

const longValue = 200

// startsWord also holds after an escape, as in JSON's \n and a URL's %20.
func startsWord(text string, i int) bool {
	return i == 0 || !isAlphanumeric(rune(text[i-1])) || i > 1 && text[i-2] == '\\' || i > 2 && text[i-3] == '%'
}

func isAlphanumeric(r rune) bool { return isDigit(r) || isLetter(r) }
func isDigit(r rune) bool        { return '0' <= r && r <= '9' }
func isLetter(r rune) bool       { return 'a' <= r|0x20 && r|0x20 <= 'z' }

// merge sorts the hits, joins those that overlap, and numbers their lines. A vendor's name for a hit outranks the plain one.
func merge(text string, hits []Hit) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(a.Start, b.Start) })
	kept, line, from := hits[:0], 1, 0
	for _, hit := range hits {
		if n := len(kept); n > 0 && hit.Start < kept[n-1].End {
			last := &kept[n-1]
			last.End = max(last.End, hit.End)
			if hit.Kind != HomePath && (last.Kind == Credential || last.Kind == HomePath) {
				last.Kind = hit.Kind
			}
			continue
		}
		line += strings.Count(text[from:hit.Start], "\n")
		hit.Line, from = line, hit.Start
		kept = append(kept, hit)
	}
	return kept
}
