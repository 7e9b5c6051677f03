package patterns

import (
	"cmp"
	"slices"

	"example.com/st/evidence"
)

// symbol numbers a distinct step.
type symbol int32

// token is one step that was taken. A step that is repeated at once is one token: its last try.
type token struct {
	name    string
	outcome evidence.Outcome
	check   evidence.Check
	thread  *thread
	// call is the place among the thread's calls, and part that among the call's commands or edits.
	call, part int32
}

// extent is a token's session, and the place at which its thread's tokens end.
type extent struct{ session, limit int32 }

// corpus is the steps of all threads, one after another, with those of a session together.
type corpus struct {
	tokens []*token
	// symbols and extents have an item for each token. The search reads them millions of times.
	symbols []symbol
	extents []extent
	names   []string
	// places has the tokens of each symbol, and sessionsWith the sessions that it occurs in.
	places, sessionsWith [][]int32
	sessions             []stepCounts
}

// stepCounts counts the steps of a session.
type stepCounts struct {
	counts map[symbol]int
	total  int
}

func newCorpus(threads []*thread) *corpus {
	bySession := func(a, b *thread) int {
		return cmp.Or(cmp.Compare(a.log.Agent, b.log.Agent), cmp.Compare(sessionOf(a.log), sessionOf(b.log)))
	}
	slices.SortFunc(threads, func(a, b *thread) int { return cmp.Or(bySession(a, b), cmp.Compare(a.log.Key, b.log.Key)) })
	c, numbers := &corpus{}, map[string]symbol{}
	for i, t := range threads {
		if i == 0 || bySession(threads[i-1], t) != 0 {
			c.sessions = append(c.sessions, stepCounts{counts: map[symbol]int{}})
		}
		c.add(t.tokens, numbers)
	}
	return c
}

func sessionOf(log *evidence.Log) string { return cmp.Or(log.Session, log.Key) }

// add files one thread's tokens under the last session.
func (c *corpus) add(tokens []token, numbers map[string]symbol) {
	e := extent{session: int32(len(c.sessions) - 1), limit: int32(len(c.tokens) + len(tokens))}
	session := &c.sessions[e.session]
	for i := range tokens {
		t := &tokens[i]
		s, known := numbers[t.name]
		if !known {
			s = symbol(len(c.names))
			numbers[t.name], c.names, c.places, c.sessionsWith = s, append(c.names, t.name), append(c.places, nil), append(c.sessionsWith, nil)
		}
		c.places[s] = append(c.places[s], int32(len(c.tokens)))
		c.tokens, c.symbols, c.extents = append(c.tokens, t), append(c.symbols, s), append(c.extents, e)
		if session.counts[s] == 0 {
			c.sessionsWith[s] = append(c.sessionsWith[s], e.session)
		}
		session.counts[s]++
		session.total++
	}
}

// after returns the symbols within reach of a token, in its thread.
func (c *corpus) after(place int32, reach int) []symbol {
	return c.symbols[place+1 : min(place+1+int32(reach), c.extents[place].limit)]
}

// next returns the place of the first such symbol within reach, or -1.
func (c *corpus) next(place int32, s symbol, reach int) int32 {
	if i := slices.Index(c.after(place, reach), s); i >= 0 {
		return place + 1 + int32(i)
	}
	return -1
}

// sessionsOf counts the sessions of places that are in order.
func (c *corpus) sessionsOf(places []int32) (n int) {
	last := int32(-1)
	for _, place := range places {
		if session := c.extents[place].session; session != last {
			n, last = n+1, session
		}
	}
	return n
}

// findOccurrences returns the places of each occurrence of the steps. They do not overlap, and
// of several that end alike the tightest is taken.
func (c *corpus) findOccurrences(steps []symbol, reach int) (matches [][]int32) {
	last, match := len(steps)-1, make([]int32, len(steps))
	for _, start := range c.places[steps[0]] {
		place := start
		for i := 0; i <= last && place >= 0; i++ {
			if i > 0 {
				place = c.next(place, steps[i], reach)
			}
			match[i] = place
		}
		switch n := len(matches); {
		case place < 0:
		case n > 0 && matches[n-1][last] == place:
			copy(matches[n-1], match)
		case n == 0 || matches[n-1][last] < start:
			matches = append(matches, slices.Clone(match))
		}
	}
	return matches
}

// starts returns the first place of each match.
func starts(matches [][]int32) []int32 {
	places := make([]int32, len(matches))
	for i, match := range matches {
		places[i] = match[0]
	}
	return places
}
