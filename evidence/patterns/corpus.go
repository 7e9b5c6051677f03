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
	symbol  symbol
	session int32
	// limit is where its thread's tokens end.
	limit int32
	// call is the place in the step log, and part that in the call.
	call, part int32
	stepLog    *evidence.StepLog
	outcome    evidence.Outcome
}

// corpus is the steps of all threads, one after another, with those of a session together.
type corpus struct {
	tokens []token
	// symbols repeats that field of the tokens, which the search reads millions of times.
	symbols []symbol
	names   []string
	// places has the tokens of each symbol, and homes its sessions.
	places, homes [][]int32
	sessions      []stepCounts
	// calls counts the tool calls that were read.
	calls int
}

// stepCounts counts the steps of a session.
type stepCounts struct {
	counts map[symbol]int
	total  int
}

func newCorpus(stepLogs []*evidence.StepLog, window evidence.Window, ignored []string) *corpus {
	stepLogs = slices.Clone(stepLogs)
	bySession := func(a, b *evidence.StepLog) int {
		return cmp.Or(cmp.Compare(a.Log.Agent, b.Log.Agent), cmp.Compare(sessionOf(a.Log), sessionOf(b.Log)))
	}
	slices.SortFunc(stepLogs, func(a, b *evidence.StepLog) int { return cmp.Or(bySession(a, b), cmp.Compare(a.Log.Key, b.Log.Key)) })
	c, numbers := &corpus{}, map[string]symbol{}
	var previous *evidence.StepLog
	for _, stepLog := range stepLogs {
		first := len(c.tokens)
		c.read(stepLog, window, ignored, numbers)
		if len(c.tokens) == first {
			continue
		}
		if previous == nil || bySession(previous, stepLog) != 0 {
			c.sessions = append(c.sessions, stepCounts{counts: map[symbol]int{}})
		}
		previous = stepLog
		c.index(first)
	}
	return c
}

func sessionOf(log *evidence.Log) string { return cmp.Or(log.Session, log.Key) }

func (c *corpus) read(stepLog *evidence.StepLog, window evidence.Window, ignored []string, numbers map[string]symbol) {
	first := len(c.tokens)
	for i := range stepLog.Steps {
		f := &stepLog.Steps[i]
		if f.Kind != evidence.StepTool || !window.Contains(timeOf(stepLog, i).Time()) {
			continue
		}
		c.calls++
		eachStep(f, func(step string, part int, outcome evidence.Outcome) {
			if len(ignored) > 0 && ignores(ignored, f, step) {
				return
			}
			number, known := numbers[step]
			if !known {
				number = symbol(len(c.names))
				numbers[step], c.names, c.places, c.homes = number, append(c.names, step), append(c.places, nil), append(c.homes, nil)
			}
			if last := len(c.tokens) - 1; last >= first && c.tokens[last].symbol == number {
				c.tokens = c.tokens[:last]
			}
			c.tokens = append(c.tokens, token{symbol: number, call: int32(i), part: int32(part), stepLog: stepLog, outcome: outcome})
		})
	}
}

func timeOf(stepLog *evidence.StepLog, call int) evidence.UnixMillis {
	return cmp.Or(stepLog.Steps[call].Time, evidence.UnixMillisOf(stepLog.Log.Started))
}

// index files the tokens from first on, which are one thread's, under the last session.
func (c *corpus) index(first int) {
	session := int32(len(c.sessions) - 1)
	tally := &c.sessions[session]
	for i := first; i < len(c.tokens); i++ {
		t := &c.tokens[i]
		t.session, t.limit = session, int32(len(c.tokens))
		c.symbols, c.places[t.symbol] = append(c.symbols, t.symbol), append(c.places[t.symbol], int32(i))
		if tally.counts[t.symbol] == 0 {
			c.homes[t.symbol] = append(c.homes[t.symbol], session)
		}
		tally.counts[t.symbol]++
		tally.total++
	}
}

// after returns the symbols within reach of a token, in its thread.
func (c *corpus) after(place int32, reach int) []symbol {
	return c.symbols[place+1 : min(place+1+int32(reach), c.tokens[place].limit)]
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
		if session := c.tokens[place].session; session != last {
			n, last = n+1, session
		}
	}
	return n
}

// findOccurrences returns the places of each occurrence of the steps. They do not overlap, and
// of several that end alike the tightest is taken.
func (c *corpus) findOccurrences(steps []symbol, reach int) (walks [][]int32) {
	last, walk := len(steps)-1, make([]int32, len(steps))
	for _, start := range c.places[steps[0]] {
		place := start
		for i := 0; i <= last && place >= 0; i++ {
			if i > 0 {
				place = c.next(place, steps[i], reach)
			}
			walk[i] = place
		}
		switch n := len(walks); {
		case place < 0:
		case n > 0 && walks[n-1][last] == place:
			copy(walks[n-1], walk)
		case n == 0 || walks[n-1][last] < start:
			walks = append(walks, slices.Clone(walk))
		}
	}
	return walks
}

// starts returns the first place of each walk.
func starts(walks [][]int32) []int32 {
	places := make([]int32, len(walks))
	for i, walk := range walks {
		places[i] = walk[0]
	}
	return places
}
