package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence/health"
	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
)

// RankPrompt ranks the named skill for a prompt in each agent that has it, and adds a hint
// where the model is offered the skill and yet would probably not pick it.
func (c *Case) RankPrompt(name, prompt string) []triggers.PromptRank {
	rows, _ := triggers.Subjects(c.Health, name) // Why reports a name that nothing has
	candidates := triggers.NewCandidateCache(c.Survey, c.Health)
	ranks := []triggers.PromptRank{}
	for _, v := range rows {
		s := candidates.Of(&v.Skill).Rank(&v.Skill, prompt)
		if s.Listed == triggers.NotListed && v.Status == health.StatusShadowed {
			continue
		}
		ranks = append(ranks, s)
		if s.Picked || s.Listed == triggers.NotListed {
			continue
		}
		then := fmt.Sprintf(" Then run `%s`.", st("test", "--skill", v.Name, "--live"))
		hint := PromptHint{Skill: v, Fix: "Put the words of that prompt into the description." + then}
		switch {
		case s.Rival != "":
			hint.Evidence = fmt.Sprintf("By its words, the given prompt matches %s better.", s.Rival)
			hint.Fix = fmt.Sprintf("Put the words of that prompt into the description, and say what sets it apart from %s.", s.Rival) + then
		case s.Rank == 0:
			hint.Evidence = "Its listed name and description share no word with the given prompt."
		default:
			hint.Evidence = "Its listed name and description have little in common with the given prompt."
		}
		if s.Listed == triggers.ByNameOnly {
			hint.Fix, hint.Command = nameOnlyFix, st("budget")
		}
		c.PromptHints = append(c.PromptHints, hint)
	}
	return ranks
}

const nameOnlyFix = "Get its description into the listing first: the model saw only its name."

// AddMissed adds a hint for each skill that matched past prompts and did not fire.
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
		hint := PromptHint{Skill: v, Command: st("missed", v.Name)}
		hint.Evidence = fmt.Sprintf("By their words, %d of the %s that st read matched it best, and it did not fire for %d of those.", s.Missed+s.Fired, wording.Count(missed.Prompts, "prompt"), s.Missed)
		var rivals []string
		for _, rival := range s.Rivals[:min(len(s.Rivals), 3)] {
			rivals = append(rivals, fmt.Sprintf("%s (%s)", rival.Name, times(rival.Count)))
		}
		if i := slices.IndexFunc(missed.Misses, func(m triggers.Miss) bool { return m.Agent == s.Agent && m.Path == s.Path }); i >= 0 {
			hint.Last = missed.Misses[i].Time
		}
		if len(rivals) > 0 {
			hint.Evidence += " The model chose " + strings.Join(rivals, ", ") + " instead."
		}
		if s.NameOnly == s.Missed {
			hint.Fix = nameOnlyFix
		}
		c.PromptHints = append(c.PromptHints, hint)
	}
}
