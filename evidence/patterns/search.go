package patterns

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// reaches are how far a step may lie from the one before. Each is searched on its own,
// because steps that follow closely need fewer sessions to be beyond chance.
var reaches = [...]int{1, 3, 8, 20}

// leastEffort is how many tokens the search may look at for each length and reach. On
// larger input it is a few for each token, so time grows no faster than the input.
const leastEffort, effortPerToken = 100_000, 2

// sequence is a step after a shorter sequence.
type sequence struct {
	before *sequence
	last   symbol
	// ends are the places at which it is complete.
	ends []int32
	// rate is the chance that it starts at any one place, were steps drawn at random.
	rate float64
	// potential is its evidence for each end that would have to be followed.
	potential float64
	repeats   bool
}

func (s *sequence) steps() (steps []symbol) {
	for ; s != nil; s = s.before {
		steps = append(steps, s.last)
	}
	slices.Reverse(steps)
	return steps
}

func (s *sequence) has(step symbol) bool {
	return s != nil && (s.last == step || s.before.has(step))
}

// candidate is a sequence that recurs more than the steps' frequencies explain.
type candidate struct {
	steps                 []symbol
	sessions, occurrences int
	// tier is the place of its reach among the reaches.
	tier int
	// score grows with how many times more often than chance it occurs, and with its sessions.
	score float64
}

// search grows sequences a step at a time, at one reach.
type search struct {
	*baseline
	settings Settings
	tier     int
	// ends and seen are scratch space, by symbol.
	ends  [][]int32
	seen  []int
	stamp int
	found []candidate
}

func (c *baseline) search(settings Settings, tier int) []candidate {
	s := &search{baseline: c, settings: settings, tier: tier, ends: make([][]int32, len(c.names)), seen: make([]int, len(c.names))}
	var level []*sequence
	for step, places := range c.places {
		if len(c.sessionsWith[step]) >= settings.MinSessions {
			level = append(level, &sequence{last: symbol(step), ends: places, rate: float64(len(places)) / float64(len(c.tokens))})
		}
	}
	for length := 2; length <= settings.MaxLength && len(level) > 0; length++ {
		var longer []*sequence
		for _, short := range level {
			longer = s.extend(longer, short, length)
		}
		level = mostPromising(longer, max(leastEffort, effortPerToken*len(c.tokens))/reaches[tier])
	}
	return s.found
}

// mostPromising keeps sequences with so many ends in all.
func mostPromising(level []*sequence, room int) []*sequence {
	slices.SortFunc(level, func(a, b *sequence) int { return cmp.Compare(b.potential, a.potential) })
	for i, s := range level {
		room -= len(s.ends)
		if room < 0 {
			return level[:i+1]
		}
	}
	return level
}

// followers fills s.ends with the first place of each step within reach of a sequence's ends.
func (s *search) followers(short *sequence) (steps []symbol) {
	for _, end := range short.ends {
		s.stamp++
		for i, step := range s.after(end, reaches[s.tier]) {
			if s.seen[step] == s.stamp {
				continue
			}
			s.seen[step] = s.stamp
			ends, place := s.ends[step], end+1+int32(i)
			if len(ends) == 0 {
				steps = append(steps, step)
			}
			if len(ends) == 0 || ends[len(ends)-1] != place {
				s.ends[step] = append(ends, place)
			}
		}
	}
	return steps
}

func (s *search) extend(longer []*sequence, short *sequence, length int) []*sequence {
	for _, step := range s.followers(short) {
		ends := s.ends[step]
		s.ends[step] = ends[:0]
		if len(ends) < s.settings.MinSessions || step == short.last {
			continue
		}
		// One command may come again, as a test does after a fix. More is a loop, and no workflow.
		again := short.has(step)
		if again && (short.repeats || strings.HasPrefix(s.names[step], editStep)) {
			continue
		}
		sessions := s.sessionsOf(ends)
		if sessions < s.settings.MinSessions {
			continue
		}
		long := &sequence{
			before: short, last: step, ends: slices.Clone(ends), repeats: again || short.repeats,
			rate: short.rate * s.follows(short.last, step, reaches[s.tier]),
		}
		expected := s.expected(long.rate, length)
		// A long session has most sequences by chance, so the number of occurrences is evidence too.
		bits := max(surprise(sessions, len(s.sessions), expected/float64(len(s.sessions))), excess(len(ends), long.rate*s.room[length]))
		lift := max(float64(sessions)/expected, float64(len(ends))/(long.rate*s.room[length]))
		long.potential, longer = bits/float64(len(ends)), append(longer, long)
		if length < s.settings.MinLength || bits < s.logSequences(length)+float64(s.tier)+chanceBits || lift < leastLift {
			continue
		}
		if s.joined(len(ends), len(short.ends), len(s.places[step]), reaches[s.tier]) {
			s.found = append(s.found, candidate{long.steps(), sessions, len(ends), s.tier, math.Log2(lift) * math.Log2(1+float64(sessions))})
		}
	}
	return longer
}
