package patterns

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/intent"
)

// Pattern is a workflow that recurs.
type Pattern struct {
	// ID follows from the steps alone.
	ID       string   `json:"id"`
	Steps    []string `json:"steps"`
	Status   Status   `json:"status"`
	Sessions int      `json:"sessions"`
	// Lift is how many times more often it occurs than it would by chance.
	Lift float64 `json:"lift"`
	// SuccessRate is nil when no agent told how a step ended.
	SuccessRate *float64 `json:"success_rate"`
	Confidence  float64  `json:"confidence"`
	// Intent, Method and Architecture are empty unless most occurrences show them.
	Intent       intent.Intent `json:"intent"`
	Method       Method        `json:"method"`
	Architecture []string      `json:"architecture"`
	// Agents and Projects are where it occurs, the most frequent first.
	Agents   []string  `json:"agents"`
	Projects []string  `json:"projects"`
	LastSeen time.Time `json:"last_seen"`
	// Skill is the one that covers it, or that was made from it.
	Skill *Skill `json:"skill,omitzero"`
	// Catalogue is a skill that covers it and could be installed.
	Catalogue *CatalogueSkill `json:"catalogue,omitzero"`
	// Occurrences are newest first.
	Occurrences []Occurrence `json:"-"`
}

// Occurrence is one time that a workflow was gone through.
type Occurrence struct {
	Agent   string           `json:"agent"`
	Session string           `json:"session"`
	Project string           `json:"project"`
	Time    time.Time        `json:"time"`
	Outcome evidence.Outcome `json:"outcome"`
	// Between counts the other steps that came in between.
	Between int `json:"steps_between"`

	thread *thread
	tokens []*token
}

// ID returns the id of the pattern with these steps.
func ID(steps []string) string {
	sum := sha256.Sum256([]byte(strings.Join(steps, "\n")))
	return hex.EncodeToString(sum[:4])
}

func (c *corpus) pattern(of candidate, matches [][]int32, expected float64, window evidence.Window) *Pattern {
	p := &Pattern{Status: Suggested, Sessions: of.sessions}
	for _, step := range of.steps {
		p.Steps = append(p.Steps, c.names[step])
	}
	p.ID, p.Lift = ID(p.Steps), math.Round(10*float64(len(matches))/expected)/10
	var agents, projects []string
	var outcomes []evidence.Outcome
	for _, match := range matches {
		o := c.occurrence(match)
		p.Occurrences, agents, projects, outcomes = append(p.Occurrences, o), append(agents, o.Agent), append(projects, o.Project), append(outcomes, o.Outcome)
	}
	slices.SortStableFunc(p.Occurrences, func(a, b Occurrence) int { return b.Time.Compare(a.Time) })
	p.Agents, p.Projects, p.LastSeen = byFrequency(agents), byFrequency(projects), p.Occurrences[0].Time
	p.SuccessRate = successRate(outcomes)
	p.Confidence = confidence(of.score, p.SuccessRate, window.DaysSince(p.LastSeen))
	p.label()
	return p
}

// occurrence describes a match. It has failed only if the last try of one of its steps did, so a test may fail before its fix.
func (c *corpus) occurrence(match []int32) Occurrence {
	first := c.tokens[match[0]]
	log := first.thread.log
	o := Occurrence{
		Agent: log.Agent, Session: sessionOf(log), Project: log.Project, Time: first.thread.calls[first.call].time.Time(),
		Outcome: evidence.Unknown, Between: int(match[len(match)-1]-match[0]) + 1 - len(match), thread: first.thread,
	}
	for _, place := range match {
		t := c.tokens[place]
		o.tokens = append(o.tokens, t)
		outcome := t.outcome
		for _, later := range c.tokens[place : match[len(match)-1]+1] {
			if later.name == t.name {
				outcome = later.outcome
			}
		}
		if outcome == evidence.Failed || outcome == evidence.Aborted || outcome == evidence.Success && o.Outcome == evidence.Unknown {
			o.Outcome = outcome
		}
	}
	return o
}

// successRate is the share of successes among the outcomes that are known, or nil.
func successRate(outcomes []evidence.Outcome) *float64 {
	good := count(outcomes, evidence.Success)
	known := good + count(outcomes, evidence.Failed) + count(outcomes, evidence.Aborted)
	if known == 0 {
		return nil
	}
	return new(float64(good) / float64(known))
}

func count[T comparable](values []T, wanted T) (n int) {
	for _, value := range values {
		if value == wanted {
			n++
		}
	}
	return n
}

// byFrequency returns the distinct values that are not empty, the most frequent first.
func byFrequency[T ~string](values []T) (kinds []T) {
	counts := map[T]int{}
	for _, value := range values {
		counts[value]++
		if counts[value] == 1 && value != "" {
			kinds = append(kinds, value)
		}
	}
	slices.SortStableFunc(kinds, func(a, b T) int { return counts[b] - counts[a] })
	return kinds
}

// usual returns the value that at least half of them have, if there is one.
func usual[T ~string](values []T) T {
	if kinds := byFrequency(values); len(kinds) > 0 && 2*count(values, kinds[0]) >= len(values) {
		return kinds[0]
	}
	return ""
}

// commands returns the distinct steps that are no edit, as a skill would write them.
func (p *Pattern) commands() (commands []string) {
	for _, step := range p.Steps {
		if tool, ok := strings.CutPrefix(step, mcpStep); ok {
			step = cmp.Or(strings.TrimSpace(tool[strings.IndexByte(tool, '/')+1:]), step)
		}
		if !strings.HasPrefix(step, editStep) && !slices.Contains(commands, step) {
			commands = append(commands, step)
		}
	}
	return commands
}
