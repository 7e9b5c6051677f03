package diagnosis

import (
	"cmp"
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

// Next is the one command to run next.
type Next struct {
	Command string `json:"command"`
	Purpose string `json:"purpose"`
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
				failed.Fix = "None beyond the one above." // installing it may not be what is lacking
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

// next picks the command to run next: that of the most urgent finding, and the earliest of those.
func (c *Case) next(why *Why) Next {
	urgency := func(f finding.Finding) int {
		switch {
		case f.Severity != finding.Info:
			return f.Severity.Rank()
		case f.Cause == evidence.WrongFolder, f.Rule == aliasTaken, f.Rule == allNameOnly, f.BeforeEdit && f.Cause != evidence.PassedOver:
			return 5
		case f.Breaks && f.Cause != evidence.ManualOnly, f.Rule == useUnknown, f.Cause == evidence.Unexplained:
			return 2
		case f.Stage == finding.Chosen && f.Command != "":
			return 3
		}
		return 4
	}
	if len(why.Findings) == 0 {
		return Next{st("test", "--skill", why.Skill), "tests its description"}
	}
	f := slices.MinFunc(why.Findings, func(a, b finding.Finding) int { return cmp.Compare(urgency(a), urgency(b)) })
	// A missing description may be a misspelt key, so a mechanical fix anywhere in the frontmatter counts.
	alike := slices.DeleteFunc(slices.Clone(why.Findings), func(other finding.Finding) bool {
		return f.Stage != finding.Parsed || other.Stage != finding.Parsed || other.Path != f.Path || other.Agent != f.Agent
	})
	if len(alike) == 0 {
		alike = []finding.Finding{f}
	}
	switch patch := finding.NewPatch(c.Survey.Dir, alike); {
	case patch.Text != "" && f.Agent != "":
		return Next{st("prescribe", f.Skill, "--patch") + " | " + patch.Apply, "applies the fix"}
	case f.Cause == evidence.Unexplained:
		return Next{f.Command, "asks the agent itself"}
	case f.Cause == evidence.OtherProfile:
		return Next{f.Command, "asks again in that profile"}
	case f.Command != "":
		return Next{f.Command, purpose(f.Command)}
	case (f.Stage == finding.Parsed || f.Cause == evidence.BrokenLink) && c.isEditable(f.Path):
		return Next{st("lint", f.Path), "checks the file once you have edited it"}
	case f.Cause == evidence.Orphan:
		return Next{st("history", f.Skill), purposes["history"]}
	case f.Stage == finding.Chosen || f.Stage == finding.Described:
		return Next{st("test", "--skill", f.Skill), "tests the description once you have edited it"}
	}
	return Next{st("why", f.Skill), "checks again once you have made the change"}
}

// isEditable reports whether the user may edit a skill's file.
func (c *Case) isEditable(path string) bool {
	return !slices.ContainsFunc(c.Health.Skills, func(v *health.SkillHealth) bool { return v.Path == path && !v.Editable() })
}

// purposes says what each of st's commands does as a next step.
var purposes = map[string]string{
	"test": "tests its description", "history": "lists its activations", "budget": "shows how to make room in the listing", "show": "shows that run",
	"why": "asks again", "doctor": "checks what st can read", "lint": "checks the file", "on": "switches it on",
}

func purpose(command string) string {
	if words := strings.Fields(command); words[0] == "st" {
		return cmp.Or(purposes[words[1]], "is the next step")
	}
	return "applies the fix"
}
