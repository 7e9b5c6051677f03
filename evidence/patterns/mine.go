package patterns

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
)

// Settings say what counts as a repeated workflow.
type Settings struct {
	MinSessions int
	// MinLength and MaxLength bound the steps of a sequence.
	MinLength, MaxLength int
	LookbackDays         int
	// MinConfidence lies between 0 and 1.
	MinConfidence float64
	IgnoredTools  []string
}

// mostPatterns bounds the answer, and mostTrials the candidates that are put to every test.
const mostPatterns, mostTrials = 100, 10_000

// Mine finds the workflows in the step logs that were added, the most confident first. None can be added afterwards.
func (m *Miner) Mine() *Report {
	window, settings := m.window, m.settings
	m.seen = nil // the search needs the memory
	c := newBaseline(newCorpus(m.threads), settings)
	report := &Report{Window: window, Sessions: len(c.sessions), Unsaved: m.unsaved.Sessions(), ToolCalls: m.calls, MinSessions: settings.MinSessions}
	var found [len(reaches)][]candidate
	var searches sync.WaitGroup
	for tier := range reaches {
		searches.Go(func() { found[tier] = c.search(settings, tier) })
	}
	searches.Wait()
	candidates := slices.Concat(found[:]...)
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), slices.Compare(a.steps, b.steps), a.tier-b.tier)
	})

	var chosen []candidate
	taken, trials := make([]bool, len(c.tokens)), 0
	for _, next := range candidates {
		if !c.acts(next.steps) || slices.ContainsFunc(chosen, next.within) {
			continue
		}
		trials++
		if trials > mostTrials || len(chosen) == mostPatterns {
			break
		}
		if !c.significant(next) {
			continue
		}
		next = c.complete(next, candidates)
		matches, expected := c.occurrences(next)
		if !c.take(matches, taken, settings.MinSessions) {
			continue
		}
		next.sessions = c.sessionsOf(starts(matches))
		chosen = append(chosen, next)
		if p := c.pattern(next, matches, expected, window); p.Confidence >= settings.MinConfidence {
			report.Patterns = append(report.Patterns, p)
		}
	}
	slices.SortStableFunc(report.Patterns, func(a, b *Pattern) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return report
}

func (c *baseline) significant(of candidate) bool {
	return c.everyStepBelongs(of.steps, reaches[of.tier]) && c.ordered(of)
}

// complete returns the longest significant candidate that has all of a core's steps in nearly all
// its sessions. Without it, steps that follow closely would outrank the workflow that they are part of.
func (c *baseline) complete(core candidate, candidates []candidate) candidate {
	best := core
	for _, other := range candidates {
		if len(other.steps) > len(best.steps) && 10*other.sessions >= 9*core.sessions && 4*other.occurrences >= 3*core.occurrences &&
			unshared(core.steps, other.steps) == 0 && c.significant(other) {
			best = other
		}
	}
	best.score = max(core.score, best.score)
	return best
}

// acts reports whether the steps do more than edit and look around, which every session does.
func (c *corpus) acts(steps []symbol) bool {
	return slices.ContainsFunc(steps, func(s symbol) bool { return !isRoutineLook(c.names[s]) && !strings.HasPrefix(c.names[s], editStep) })
}

// within reports whether a better candidate has the steps, or of a long one nearly all. One
// that mostly occurs without the better one is a workflow of its own.
func (c candidate) within(better candidate) bool {
	return unshared(c.steps, better.steps) <= len(c.steps)/4 && c.sessions < 2*better.sessions
}

// unshared counts the steps that others lack.
func unshared[S comparable](steps, others []S) (added int) {
	for _, step := range steps {
		if !slices.Contains(others, step) {
			added++
		}
	}
	return added
}

// occurrences includes those with more steps in between, as long as chance would add almost none.
func (c *baseline) occurrences(of candidate) (matches [][]int32, expected float64) {
	const strayShare = 0.05
	reach := reaches[of.tier]
	for _, wider := range reaches[of.tier+1:] {
		if c.expectedOccurrences(of.steps, wider) <= strayShare*float64(of.occurrences) && len(c.endsOf(of.steps, wider)) > len(c.endsOf(of.steps, reach)) {
			reach = wider
		}
	}
	return c.findOccurrences(of.steps, reach), c.expectedOccurrences(of.steps, reach)
}

// take claims the matches' tokens, unless better patterns have most of them in too many sessions.
func (c *corpus) take(matches [][]int32, taken []bool, sessions int) bool {
	fresh := slices.DeleteFunc(slices.Clone(matches), func(match []int32) bool {
		n := 0
		for _, place := range match {
			if taken[place] {
				n++
			}
		}
		return 2*n > len(match)
	})
	if c.sessionsOf(starts(fresh)) < sessions {
		return false
	}
	for _, place := range slices.Concat(matches...) {
		taken[place] = true
	}
	return true
}

// midScore is the score at which confidence is one half, and halfLife the age in days at which recency is.
const midScore, halfLife = 4, 30

// confidence weighs a score by success, which can take away four fifths, and recency, which can take a quarter.
func confidence(score float64, successRate *float64, daysAgo int) float64 {
	if successRate != nil {
		score *= 0.2 + 0.8**successRate
	}
	score *= 0.75 + 0.25*math.Exp2(-float64(daysAgo)/halfLife)
	return math.Round(1000*score/(score+midScore)) / 1000
}
