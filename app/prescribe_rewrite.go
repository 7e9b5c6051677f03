package app

import (
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
)

// mostRewrites bounds what one command spends.
const mostRewrites = 10

// rewrite asks the user's agent for better descriptions, and adds them to the prescriptions.
func (c *console) rewrite(found *diagnosis.Case, prescriptions *diagnosis.Prescriptions, only []*health.SkillHealth, s scan.Scope) error {
	rewrites, left := found.Rewrites(prescriptions, only, mostRewrites)
	if len(rewrites) == 0 {
		notef("no description of your own needs rewriting; name one of your skills to have it rewritten anyway")
		return nil
	}
	if left > 0 {
		notef("only the first %d of %d descriptions are rewritten; name a skill to choose", len(rewrites), len(rewrites)+left)
	}
	questions := make([]string, len(rewrites))
	for i, r := range rewrites {
		questions[i] = r.Question
	}
	replies, err := c.ask(s.Agents, "better descriptions", questions...)
	if err != nil {
		return err
	}
	for i, r := range rewrites {
		r.Take(replies[i].text, replies[i].err)
		if r.Error != "" {
			notef("no description for %s: %s", r.Skill, r.Error)
		}
	}
	found.Propose(prescriptions, rewrites)
	return nil
}
