package diagnosis

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
)

// Why is the answer to why a skill does or does not fire.
type Why struct {
	Skill string `json:"skill"`
	// Chains has one for each agent and copy, those that find the skill first.
	Chains   []Chain           `json:"chains"`
	Findings []finding.Finding `json:"findings"`
	Next     Next              `json:"next"`
	// Ranks are for a given prompt, and Missed is from past ones. Both are only there on request.
	Ranks  []triggers.PromptRank `json:"ranks,omitzero"`
	Missed *triggers.Missed      `json:"past_prompts,omitzero"`

	evidence.Window
	Agents   []health.Coverage  `json:"agents"`
	Problems []evidence.Problem `json:"problems"`
}

// Why follows the named skill through every agent of the case. It fails if nothing has that name.
func (c *Case) Why(name string) (*Why, error) {
	rows, notFound := c.Health.Named(name)
	why := &Why{Skill: name, Window: c.Health.Window, Agents: c.Health.Agents, Problems: c.Health.Problems}
	rows = c.withSameFiles(rows)
	strays := c.straysNamed(name)
	var unseen []Chain
	for _, ac := range c.byAgent() {
		own := ac.relevant(rows)
		for _, v := range own {
			sc := ac.checkSkill(v, true)
			why.Chains = append(why.Chains, sc.chain())
		}
		if !slices.ContainsFunc(own, func(v *health.SkillHealth) bool { return v.Status != health.StatusOrphan }) {
			unseen = append(unseen, ac.unseen(name, rows, strays)...)
		}
	}
	if len(c.Survey.Agents) == 0 && len(strays) > 0 {
		unseen = append(unseen, c.withoutAgent(&strays[0]))
	}
	why.Chains = append(why.Chains, unseen...)
	if len(why.Chains) == 0 {
		return nil, notFound
	}
	why.Skill = why.Chains[0].Skill
	for _, chain := range why.Chains {
		for _, step := range chain.Steps {
			why.Findings = append(why.Findings, step.Findings...)
		}
	}
	why.Next = c.next(why)
	return why, nil
}

// straysNamed returns the strays that a person could mean by name.
func (c *Case) straysNamed(name string) []evidence.Skill {
	return slices.DeleteFunc(slices.Clone(c.Strays), func(s evidence.Skill) bool { return !answersTo(&s, name) })
}

// answersTo reports whether a person could mean the skill by name.
func answersTo(s *evidence.Skill, name string) bool {
	name = strings.TrimRight(name, "/")
	return s.Path == name || s.Folder() == name || slices.ContainsFunc(append([]string{s.Name, evidence.BareName(s.Name), filepath.Base(s.Folder())}, s.Aliases...),
		func(own string) bool { return evidence.Folded(own) == evidence.Folded(strings.TrimLeft(name, "/$")) })
}

// withSameFiles adds the rows of the same files: agents may know one file by different names.
func (c *Case) withSameFiles(rows []*health.SkillHealth) []*health.SkillHealth {
	return slices.DeleteFunc(slices.Clone(c.Health.Skills), func(v *health.SkillHealth) bool {
		return !slices.ContainsFunc(rows, func(named *health.SkillHealth) bool {
			sameFile := v.RealPath != "" && named.RealPath == v.RealPath
			return named == v || named.Agent != v.Agent && (sameFile || sameFolderName(named, v) && v.Source != evidence.SourcePlugin)
		})
	})
}

func sameFolderName(a, b *health.SkillHealth) bool {
	return a.Folder() != "" && filepath.Base(a.Folder()) == filepath.Base(b.Folder())
}

// relevant picks the agent's copies, leaving out those of other projects if this one has its own.
func (ac *agentCase) relevant(rows []*health.SkillHealth) []*health.SkillHealth {
	own := slices.DeleteFunc(slices.Clone(rows), func(v *health.SkillHealth) bool { return v.Agent != ac.data.Agent })
	elsewhere := func(v *health.SkillHealth) bool {
		return !v.PaidIn(ac.Survey.Project) && !v.InScopeOf(ac.here)
	}
	if slices.ContainsFunc(own, func(v *health.SkillHealth) bool { return !elsewhere(v) }) {
		return slices.DeleteFunc(own, elsewhere)
	}
	return own
}

// unseen makes the chain of an agent that has no copy of the skill, if anything is to be said.
func (ac *agentCase) unseen(name string, rows []*health.SkillHealth, strays []evidence.Skill) []Chain {
	var skill *evidence.Skill
	var findings []finding.Finding
	// Another agent's plugin or bundled skill is not meant for this one.
	shared := slices.IndexFunc(rows, func(v *health.SkillHealth) bool {
		return v.Origin != nil && v.UnreachableObstacle() == nil && v.Folder() != "" && v.Source != evidence.SourcePlugin && v.Source != evidence.SourceBundled
	})
	stray := slices.IndexFunc(strays, func(s evidence.Skill) bool { return s.Agent == "" || s.Agent == ac.data.Agent })
	switch {
	case shared >= 0:
		skill = &rows[shared].Skill
		findings = append(findings, ac.misplaced(skill, true))
	case stray >= 0:
		skill = &strays[stray]
		findings = ac.stray(skill)
	}
	for _, call := range ac.Health.UnknownCalls {
		if call.Agent == ac.data.Agent && (call.Name == name || skill != nil && call.Name == skill.Name) {
			failed := ac.unknownCall(call)
			if skill != nil && skill.Agent == ac.data.Agent {
				failed.Fix = "None beyond the fix above." // installing it may not be what is lacking
			}
			findings = append(findings, failed)
			findings[0].Severity = finding.Error // the model wants it
		}
	}
	if len(findings) == 0 {
		return nil
	}
	return []Chain{unreadChain(Chain{Skill: findings[0].Skill, Agent: ac.data.Agent, Title: ac.data.Title, Path: findings[0].Path}, findings)}
}

// stray explains a skill that lies in no agent's folders.
func (ac *agentCase) stray(skill *evidence.Skill) []finding.Finding {
	var findings []finding.Finding
	if skill.Agent == "" {
		findings = append(findings, ac.misplaced(skill, false))
	}
	for _, o := range skill.Obstacles {
		f := finding.FromObstacle(o).Of(skill)
		f.Agent, f.Stage = ac.data.Agent, finding.Found
		findings = append(findings, f)
	}
	return findings
}

// unreadChain is the chain of a skill whose file the agent never reads.
func unreadChain(chain Chain, findings []finding.Finding) Chain {
	return newChain(chain, findings, func(stage finding.Stage) (StageState, string) {
		switch {
		case stage != finding.OnDisk:
			return Unknown, ""
		case chain.Path == "":
			return Broken, "no skill of this name was found"
		}
		return Passed, chain.Path
	})
}

// withoutAgent gives the static checks, which are all there is on a machine with no agent.
func (c *Case) withoutAgent(skill *evidence.Skill) Chain {
	findings := []finding.Finding{{
		Cause: evidence.NoEvidence, Stage: finding.Found, Severity: finding.Info, Certain: true, Command: st("lint", skill.Path),
		Evidence: "No coding agent was found; st looked for " + wording.List(c.Survey.Searched) + ".", Fix: "Check the file as each agent would read it.",
	}}
	if document := c.Documents[skill.Path]; document != nil {
		findings = append(findings, lint.CheckSpec(document, c.Keys)...)
	}
	for i := range findings {
		findings[i] = findings[i].Of(skill)
	}
	return unreadChain(Chain{Skill: skill.Name, Title: "any agent", Path: skill.Path}, findings)
}
