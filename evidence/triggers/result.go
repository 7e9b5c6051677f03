package triggers

import (
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
)

// Results is all that one `st test` found.
type Results struct {
	Live  bool    `json:"live"`
	Tests []*Test `json:"tests"`
	// Skipped are the skills that no prompt can fire, and under limits those with no prompts of their own.
	Skipped []Skipped `json:"skipped"`
	// Passed is false when a threshold was missed, a test has no prompt that ran, or nothing was tested.
	Passed   bool               `json:"passed"`
	Problems []evidence.Problem `json:"problems"`
	// Dir is the folder that was named to find the skills in, if any.
	Dir string `json:"-"`
}

// Skipped is a skill that was not tested.
type Skipped struct {
	Skill  string `json:"skill"`
	Agent  string `json:"agent"`
	Reason string `json:"reason"`
	// Fix says how to give the skill prompts, if it lacks them.
	Fix string `json:"fix,omitzero"`
	// rank is lower for a Fix that is a better first step.
	rank int
}

// Test is how one skill did on a set of prompts with one agent.
type Test struct {
	Skill   string `json:"skill"`
	Agent   string `json:"agent"`
	Path    string `json:"path"`
	Version string `json:"version"`
	Listed  Listed `json:"listed"`
	// File is where the prompts came from; empty if they were generated.
	File string `json:"file"`
	Score
	// Errors counts the prompts that have no outcome.
	Errors  int       `json:"errors"`
	Prompts []Attempt `json:"prompts"`
	// Previous is the test to compare with, if any.
	Previous *Previous `json:"previous"`
	// Failures say why the test did not pass.
	Failures []string `json:"failures"`

	Subject    *evidence.Skill `json:"-"`
	Candidates *Candidates     `json:"-"`
}

// Score counts the prompts that have an outcome.
type Score struct {
	// Fired is how many of the ShouldFire prompts fired the skill, and Recall that as a share.
	Fired      int      `json:"fired"`
	ShouldFire int      `json:"should_fire"`
	Recall     *float64 `json:"recall"`
	// FalseFires is how many of the ShouldNotFire prompts did.
	FalseFires    int `json:"false_fires"`
	ShouldNotFire int `json:"should_not_fire"`
}

// Attempt is one prompt's outcome.
type Attempt struct {
	Prompt
	Fired bool `json:"fired"`
	// Rival is another skill that was picked.
	Rival string `json:"rival"`
	// Error is why there is no outcome. Such a prompt is neither a hit nor a miss.
	Error string `json:"error"`
	// Flipped is set when the previous test had the other outcome.
	Flipped bool `json:"flipped"`
}

// Wrong reports whether the outcome is not the one expected.
func (a *Attempt) Wrong() bool { return a.Error == "" && a.Fired != a.ShouldTrigger }

// Previous is an earlier test of the same skill.
type Previous struct {
	Version string    `json:"version"`
	Time    time.Time `json:"time"`
	Score
	// SamePrompts is false when the two scores are not of the same prompts.
	SamePrompts bool `json:"same_prompts"`
}

// Obstacle says why no prompt can make the model load a skill, or is empty.
func (c *Candidates) Obstacle(skill *evidence.Skill) string {
	listed := c.place(skill) >= 0
	if o := skill.Obstacle(evidence.Rejected, evidence.Shadowed, evidence.Disabled, evidence.Unlisted, evidence.Refused); o != nil && (!listed || o.Effect == evidence.Refused) {
		return o.Evidence
	}
	if !listed {
		return "It is not in the listing here."
	}
	return ""
}

// NewTest sets prompts up to be tried. File is where they came from, if anywhere.
func (c *Candidates) NewTest(skill *evidence.Skill, file string, prompts []Prompt) *Test {
	test := &Test{Skill: skill.Name, Agent: c.Agent, Path: skill.Path, Version: skill.Version, Listed: c.Listed(skill), File: file, Subject: skill, Candidates: c}
	for _, prompt := range prompts {
		test.Prompts = append(test.Prompts, Attempt{Prompt: prompt})
	}
	return test
}

// MaxToolCalls is how many tool calls a model may make without loading the skill before the
// prompt counts as not having fired it. Models often look around, or load another skill, first.
const MaxToolCalls = 5

// RejectCommands gives an error to each prompt that an agent would take for a command, and returns how many others there are.
func (t *Test) RejectCommands() (others int) {
	for i := range t.Prompts {
		attempt := &t.Prompts[i]
		words := strings.FieldsFunc(attempt.Query, func(r rune) bool { return strings.ContainsRune(" \n\t,.;?!`[]()", r) })
		if isCommand(attempt.Query) || slices.Contains(words, "$"+t.Skill) {
			attempt.Error = "it is a command, which leaves the model no choice"
		} else {
			others++
		}
	}
	return others
}

// Loaded notes that the model loaded a skill, known by its name and perhaps its file's real path.
func (t *Test) Loaded(attempt *Attempt, name, realPath string) {
	skill := t.Candidates.identify(name, realPath)
	if skill != nil {
		name = skill.Name
	}
	if skill != nil && skill.Path == t.Path && name == t.Skill {
		attempt.Fired = true
	} else if attempt.Rival == "" {
		attempt.Rival = name
	}
}
