package patterns

import (
	"fmt"
	"math"
	"slices"
)

// The thresholds that a pattern must pass. Evidence is in bits: n bits is what chance gives
// once in 2^n. The logarithm of the number of sequences that could have been found is
// subtracted first, because among many sequences some are frequent by chance.
const (
	// chanceBits is the threshold against steps drawn at random from all sessions.
	chanceBits = 5
	// orderBits is the threshold against each session's own steps in a random order.
	orderBits = 4
	// habitual is the number of occurrences from which their share of a step's uses means something.
	habitual = 8
	// leastLift keeps out effects that are certain but small, of which a long history has many.
	leastLift = 1.5
)

// baseline works out what a corpus would hold if there were no workflow in it.
type baseline struct {
	*corpus
	// vocabulary counts the steps that occur in enough sessions.
	vocabulary float64
	// room has, for each length, the number of places at which a sequence could start.
	room       []float64
	ends       map[string][]int32
	companions map[symbol][]symbol
}

func newBaseline(c *corpus, settings Settings) *baseline {
	m := &baseline{corpus: c, room: make([]float64, settings.MaxLength+1), ends: map[string][]int32{}, companions: map[symbol][]symbol{}}
	for _, sessionsWith := range c.sessionsWith {
		if len(sessionsWith) >= settings.MinSessions {
			m.vocabulary++
		}
	}
	for length := range m.room {
		for _, session := range c.sessions {
			m.room[length] += float64(max(0, session.total-length+1))
		}
	}
	return m
}

// surprise is the evidence in so many hits out of trials that each hit with chance p (Chernoff's bound).
func surprise(hits, trials int, p float64) float64 {
	k, n := float64(hits), float64(max(hits, trials))
	if k <= n*p {
		return 0
	}
	bits := k * math.Log2(k/(n*p))
	if n > k {
		bits += (n - k) * math.Log2((n-k)/(n*(1-p)))
	}
	return bits
}

// excess is the evidence in so many events where chance gives mean (the same bound, for Poisson's law).
func excess(events int, mean float64) float64 {
	k := float64(events)
	if k <= mean {
		return 0
	}
	return k*math.Log2(k/mean) - (k-mean)*math.Log2E
}

// within is the chance of meeting, in so many tries, what makes up count of total.
func within(reach, count, total int) float64 {
	if count == 0 {
		return 0
	} else if count >= total {
		return 1
	}
	return -math.Expm1(float64(reach) * math.Log1p(-float64(count)/float64(total)))
}

// follows is the chance that b comes within reach of an a. No step follows itself at once.
func (c *baseline) follows(a, b symbol, reach int) float64 {
	return within(reach, len(c.places[b]), len(c.tokens)-len(c.places[a]))
}

// expected is the number of sessions in which chance would put a sequence.
func (c *baseline) expected(rate float64, length int) float64 {
	sessions := float64(len(c.sessions))
	return -sessions * math.Expm1(-rate*c.room[length]/sessions)
}

// expectedOccurrences is the number of occurrences that chance would give.
func (c *baseline) expectedOccurrences(steps []symbol, reach int) float64 {
	rate := float64(len(c.places[steps[0]])) / float64(len(c.tokens))
	for i, step := range steps[1:] {
		rate *= c.follows(steps[i], step, reach)
	}
	return rate * c.room[len(steps)]
}

// logSequences is the logarithm of the number of sequences of a length.
func (c *baseline) logSequences(length int) float64 {
	return math.Log2(c.vocabulary) + float64(length-1)*math.Log2(max(1, c.vocabulary-1))
}

// stepBits is the evidence that one more step needs. The more kinds of step there are, the likelier it is that one follows by chance.
func (c *baseline) stepBits() float64 { return math.Log2(c.vocabulary) + min(6, (c.vocabulary-1)/2) }

// joined reports whether two parts, which occur a and b times, meet more often than they would by chance.
func (c *baseline) joined(both, a, b, reach int) bool {
	few, many := min(a, b), max(a, b)
	return surprise(both, few, within(reach, many, len(c.tokens)-few)) >= c.stepBits()
}

// endsOf returns the places at which the steps are complete.
func (c *baseline) endsOf(steps []symbol, reach int) []int32 {
	last := len(steps) - 1
	if last == 0 {
		return c.places[steps[0]]
	}
	key := fmt.Sprint(reach, steps)
	ends, known := c.ends[key]
	if !known {
		for _, end := range c.endsOf(steps[:last], reach) {
			if place := c.next(end, steps[last], reach); place >= 0 {
				ends = append(ends, place)
			}
		}
		ends = slices.Compact(ends)
		c.ends[key] = ends
	}
	return ends
}

// everyStepBelongs is false for a workflow with an unrelated step in it, and for two
// workflows that happened to follow each other.
func (c *baseline) everyStepBelongs(steps []symbol, reach int) bool {
	count := func(steps []symbol, reach int) int { return len(c.endsOf(steps, reach)) }
	all := count(steps, reach)
	for i := 1; i < len(steps); i++ {
		if !c.joined(all, count(steps[:i], reach), count(steps[i:], reach), reach) {
			return false
		}
	}
	for i := 1; i < len(steps)-1; i++ {
		without := count(slices.Concat(steps[:i], steps[i+1:]), 2*reach)
		if steps[i-1] != steps[i+1] && surprise(all, without, c.follows(steps[i-1], steps[i], reach)) < c.stepBits() {
			return false
		}
	}
	return true
}

// ordered reports whether the steps keep their order more than shuffled sessions would.
// Without it, tools that merely belong to one kind of work would be taken for a workflow.
func (c *baseline) ordered(of candidate) bool {
	steps, tier := of.steps, of.tier
	rarest := slices.MinFunc(steps, func(a, b symbol) int { return len(c.sessionsWith[a]) - len(c.sessionsWith[b]) })
	trials, sessions, occurrences := 0, 0.0, 0.0
	for _, session := range c.sessionsWith[rarest] {
		if mean := c.sessions[session].shuffled(steps, reaches[tier]); mean > 0 {
			trials, sessions, occurrences = trials+1, sessions+min(mean, 1), occurrences+mean
		}
	}
	bits := max(surprise(of.sessions, trials, sessions/float64(trials)), excess(of.occurrences, occurrences))
	// A sequence that makes up most uses of its rarest step needs no correction for the number of sequences.
	if tier == 0 && of.occurrences >= habitual && 2*of.occurrences >= len(c.places[rarest]) {
		return bits > 0
	}
	// Steps that mostly share their sessions form few sequences, so the correction is smaller for them.
	companions := c.companionsOf(rarest)
	left := len(companions)
	if left > len(steps) {
		bits -= math.Log2(c.vocabulary / float64(left))
	}
	for _, step := range steps {
		if slices.Contains(companions, step) {
			bits, left = bits-math.Log2(float64(max(1, left))), left-1
		} else {
			bits -= math.Log2(c.vocabulary)
		}
	}
	return bits >= orderBits+float64(tier)/2
}

// shuffled bounds how often the session's steps, in a random order, would hold the sequence.
func (t *stepCounts) shuffled(steps []symbol, reach int) float64 {
	before := t.counts[steps[0]]
	near, anywhere := float64(before), float64(before)
	for i := 1; i < len(steps) && near > 0; i++ {
		count := t.counts[steps[i]]
		near, anywhere, before = near*within(reach, count, t.total-before), anywhere*float64(count)/float64(i+1), count
	}
	return min(near, anywhere)
}

// companionsOf returns a step and those whose sessions correlate with its own.
func (c *baseline) companionsOf(step symbol) []symbol {
	if known, ok := c.companions[step]; ok {
		return known
	}
	together := map[symbol]float64{}
	for _, session := range c.sessionsWith[step] {
		for other := range c.sessions[session].counts {
			together[other]++
		}
	}
	var companions []symbol
	n, a := float64(len(c.sessions)), float64(len(c.sessionsWith[step]))
	for other, both := range together {
		b := float64(len(c.sessionsWith[other]))
		if other == step || both > 1 && both == a && both == b || both > 1 && n*both-a*b > 0.5*math.Sqrt(a*b*(n-a)*(n-b)) {
			companions = append(companions, other)
		}
	}
	c.companions[step] = companions
	return companions
}
