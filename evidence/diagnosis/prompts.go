package diagnosis

import (
	"fmt"
	"strings"

	"example.com/st/evidence/health"
	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
)

// RankPrompt ranks the named skill for a prompt in each agent that has it, and adds a lead
// where the model is offered the skill and yet would probably not pick it.
func (c *Case) RankPrompt(name, prompt string) []triggers.PromptRank {
	rows, _ := triggers.Subjects(c.Health, name) // Why reports a name that nothing has
	fields := triggers.NewCandidateCache(c.Survey, c.Health)
	standings := []triggers.PromptRank{}
	for _, v := range rows {
		s := fields.Of(&v.Skill).Rank(&v.Skill, prompt)
		if s.Listed == triggers.NotListed && v.Status == health.StatusShadowed {
			continue
		}
		standings = append(standings, s)
		if s.Picked || s.Listed == triggers.NotListed {
			continue
		}
		lead := PromptHint{Skill: v, Fix: "Put the words of that prompt into the description, and test it."}
		switch {
		case s.Rival != "":
			lead.Evidence = fmt.Sprintf("For the given prompt, the listing of %s fits better.", s.Rival)
			lead.Fix = fmt.Sprintf("Put the words of that prompt into the description, and say what sets it apart from %s.", s.Rival)
		case s.Rank == 0:
			lead.Evidence = "Its listing shares no word with the given prompt."
		default:
			lead.Evidence = "Its listing has little in common with the given prompt."
		}
		if s.Listed == triggers.ByNameOnly {
			lead.Fix, lead.Command = nameOnlyFix, st("budget")
		}
		c.PromptHints = append(c.PromptHints, lead)
	}
	return standings
}

const nameOnlyFix = "Get its description into the listing first: the model saw only its name."

// AddMissed adds a lead for each skill that past prompts fitted in vain.
func (c *Case) AddMissed(missed *triggers.Missed) {
	byFile := map[[2]string]*triggers.MissedSkill{}
	for _, s := range missed.Skills {
		byFile[[2]string{s.Agent, s.Path}] = s
	}
	for _, v := range c.Health.Skills {
		s := byFile[[2]string{v.Agent, v.Path}]
		if s == nil {
			continue
		}
		lead := PromptHint{Skill: v, Command: st("missed", v.Name)}
		lead.Evidence = fmt.Sprintf("It was the best fit for %s of yours, and did not fire for %d.", wording.Count(s.Missed+s.Fired, "past prompt"), s.Missed)
		var rivals []string
		for _, rival := range s.Rivals[:min(len(s.Rivals), 3)] {
			rivals = append(rivals, fmt.Sprintf("%s (%s)", rival.Name, times(rival.Count)))
		}
		if len(rivals) > 0 {
			lead.Evidence += " The model chose " + strings.Join(rivals, ", ") + " instead."
		}
		if s.NameOnly == s.Missed {
			lead.Fix = nameOnlyFix
		}
		c.PromptHints = append(c.PromptHints, lead)
	}
}
