package secret

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// rule describes one shape of secret. All that st prints is searched, so a rule's regular
// expression is compiled and tried only where the text has one of the rule's starts.
type rule struct {
	kind Kind
	// starts has, separated by spaces, the texts with which a match can begin, in any case. Each has three bytes or more.
	starts string
	// inWord lets a match begin in the middle of a word, as in PGPASSWORD.
	inWord bool
	// harmless, if set, rules out a place more cheaply than shape and plausible would.
	harmless func(text string, match int) bool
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

// index has the candidates by the first three bytes of their starts.
type index struct {
	// used has a bit for each key of candidates. It is small enough to stay in the
	// processor's cache, and rules out nearly every place in a text.
	used       [keys / 64]uint64
	candidates map[uint][]candidate
}

// keys is the number of keys: five bits of each of three bytes, which are the same for a letter's two cases.
const keys = 1 << 15

// nextKey drops a key's first byte and appends another.
func nextKey(key uint, b byte) uint { return (key<<5 | uint(b&31)) % keys }

// maxRules bounds the rules of an index.
const maxRules = 32

func newIndex(rules []rule) *index {
	all := &index{candidates: map[uint][]candidate{}}
	for i := range rules {
		pattern := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + rules[i].shape + `)`) })
		for start := range strings.FieldsSeq(rules[i].starts) {
			key := nextKey(nextKey(nextKey(0, start[0]), start[1]), start[2])
			all.used[key/64] |= 1 << (key % 64)
			all.candidates[key] = append(all.candidates[key], candidate{&rules[i], i, start, pattern})
		}
	}
	return all
}

// places yields each place in a text at which a start may stand, with the candidates for it.
func (x *index) places(text string) iter.Seq2[int, []candidate] {
	return func(yield func(int, []candidate) bool) {
		var key uint
		for i := range len(text) {
			if key = nextKey(key, text[i]); x.used[key/64]&(1<<(key%64)) != 0 && i >= 2 && !yield(i-2, x.candidates[key]) {
				return
			}
		}
	}
}

var (
	credentialRules = sync.OnceValue(func() *index { return newIndex(credentials()) })
	allRules        = sync.OnceValue(func() *index { return newIndex(append(credentials(), homePaths()...)) })
)

func find(text string, rules *index) []Hit {
	var hits []Hit
	// A rule is not tried again inside a value that it has judged, which keeps the search linear.
	var resume [maxRules]int
	for i, candidates := range rules.places(text) {
		for _, c := range candidates {
			if i < resume[c.number] || !c.inWord && !startsWord(text, i) || !strings.EqualFold(text[i:min(len(text), i+len(c.start))], c.start) {
				continue
			}
			if c.harmless != nil && c.harmless(text, i) {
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
