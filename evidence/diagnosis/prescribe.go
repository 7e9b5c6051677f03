package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/wording"
)

// Prescriptions are the fixes worth making, those that gain most first.
type Prescriptions struct {
	// Groups is the list for a person: findings with the same fix stand together.
	Groups []*Group `json:"groups"`
	// All has each finding on its own, in the order of the groups.
	All   []finding.Finding `json:"prescriptions"`
	Patch finding.Patch     `json:"patch"`
	// Rewrites are the descriptions that the user's agent proposed, if it was asked.
	Rewrites []*Rewrite `json:"rewrites,omitzero"`
	// PromptHooks says, by agent, whether a hook runs on every prompt.
	PromptHooks map[string]*evidence.PromptHook `json:"prompt_hooks"`

	evidence.Window
	Agents   []health.Coverage  `json:"agents"`
	Problems []evidence.Problem `json:"problems"`
}

// Group is one thing to do, for one skill or for several.
type Group struct {
	Title    string           `json:"title"`
	Cause    evidence.Cause   `json:"cause"`
	Severity finding.Severity `json:"severity"`
	// Gain says what the fix is worth. Saves is its tokens in a session of the agent that saves most.
	Gain   string   `json:"gain"`
	Saves  int      `json:"saves_tokens"`
	Skills []string `json:"skills"`
	Agents []string `json:"agents"`
	// Command is the one to run for all of them, if there is one.
	Command string `json:"command,omitzero"`
	// Findings has one for each skill, the worst first.
	Findings []finding.Finding `json:"-"`
	// Diff has the mechanical fixes among them.
	Diff string `json:"diff,omitzero"`

	kind fixKind
}

// Prescribe ranks the fixes for the given skills, or for all if there are none.
func (c *Case) Prescribe(only []*health.SkillHealth) *Prescriptions {
	p := &Prescriptions{Window: c.Health.Window, Agents: c.Health.Agents, Problems: c.Health.Problems, PromptHooks: map[string]*evidence.PromptHook{}}
	members, total := map[fixKind][]*finding.Finding{}, 0
	for _, ac := range c.byAgent() {
		if ac.data.PromptHook != nil {
			p.PromptHooks[ac.data.Agent] = ac.data.PromptHook
		}
		for _, f := range ac.prescribe(only) {
			kind := fixKindOf(f)
			if members[kind] == nil {
				p.Groups = append(p.Groups, &Group{Title: kind.title, Cause: f.Cause, kind: kind})
			}
			members[kind], total = append(members[kind], f), total+1
		}
	}
	for _, g := range p.Groups {
		g.fill(c, members[g.kind])
	}
	slices.SortStableFunc(p.Groups, func(a, b *Group) int {
		return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), int(a.kind.benefit-b.kind.benefit), b.Saves-a.Saves, len(b.Skills)-len(a.Skills))
	})
	p.All = make([]finding.Finding, 0, total)
	for _, g := range p.Groups {
		p.All = append(p.All, g.Findings...)
		if len(g.Agents) > 1 {
			g.Findings = onePerSkill(g.Findings)
		}
	}
	p.Patch = finding.NewPatch(c.Survey.Dir, p.All)
	return p
}

// prescribe gathers the agent's findings that call for action. Its rows come most used first.
func (ac *agentCase) prescribe(only []*health.SkillHealth) []*finding.Finding {
	rows := slices.DeleteFunc(slices.Clone(ac.rows), func(v *health.SkillHealth) bool {
		return len(only) > 0 && !slices.Contains(only, v) || !prescribable(v)
	})
	var findings []*finding.Finding
	unchosen, omitted := 0, (*evidence.Obstacle)(nil)
	for _, sc := range ac.checkSkills(rows) {
		for i := range sc.findings {
			if sc.actionable(&sc.findings[i]) {
				findings = append(findings, &sc.findings[i])
			}
		}
		if sc.Entry != "" && sc.sessionsListed() >= minSessionsListed && sc.FiresByModel == 0 && sc.Status != health.StatusUnknown {
			unchosen, omitted = unchosen+1, universal(&sc.Skill)
		}
	}
	if len(only) == 0 {
		for _, f := range ac.general(unchosen, omitted) {
			findings = append(findings, &f)
		}
	}
	return findings
}

// checkSkills checks the skills in parallel.
func (ac *agentCase) checkSkills(rows []*health.SkillHealth) []*skillCheck {
	checks := make([]*skillCheck, len(rows))
	var group sync.WaitGroup
	const batch = 64
	for first := 0; first < len(rows); first += batch {
		group.Go(func() {
			for i := first; i < min(first+batch, len(rows)); i++ {
				checks[i] = ac.checkSkill(rows[i], false)
				checks[i].dormantCost()
			}
		})
	}
	group.Wait()
	return checks
}

// general finds what concerns none of the agent's skills: strays, unknown names and the agent itself.
// Unchosen counts the skills that its model passed over, and omitted is set if it saw only their names.
func (ac *agentCase) general(unchosen int, omitted *evidence.Obstacle) (findings []finding.Finding) {
	for i := range ac.Strays {
		if skill := &ac.Strays[i]; len(ac.byName[skill.Name]) == 0 && (skill.Agent == "" || skill.Agent == ac.data.Agent) {
			findings = append(findings, ac.stray(skill)...)
		}
	}
	for _, call := range ac.Health.UnknownCalls {
		if call.Agent == ac.data.Agent && ac.Survey.Window.Contains(call.Last) {
			findings = append(findings, ac.unknownCall(call))
		}
	}
	whole := &evidence.Skill{Agent: ac.data.Agent}
	if lost := ac.lost().before; len(lost) > 0 {
		if f := ac.lostListing(lost); f.Severity != finding.Info {
			findings = append(findings, f.Of(whole))
		}
	}
	if omitted != nil {
		f := finding.FromObstacle(*omitted)
		f.Rule, f.Evidence = allNameOnly, fmt.Sprintf("%s It has not chosen %s on offer.", f.Evidence, wording.Count(unchosen, "skill"))
		findings = append(findings, f.Of(whole))
	}
	if hook := ac.data.PromptHook; hook != nil && !hook.Exists && unchosen > 0 {
		findings = append(findings, finding.Finding{
			Cause: evidence.NoPromptHook, Severity: finding.Info, File: hook.File,
			Evidence: fmt.Sprintf("%s has no %s hook, and its model has not chosen %s on offer.", ac.data.Title, hook.Event, wording.Count(unchosen, "skill")),
			Fix:      fmt.Sprintf("If better descriptions are not enough, add a hook under hooks.%s that prints a reminder to check the skills. It costs tokens on every prompt.", hook.Event),
		}.Of(whole))
	}
	return findings
}

// actionable reports whether a finding is something to fix, and not a choice or mere history.
func (sc *skillCheck) actionable(f *finding.Finding) bool {
	switch {
	case f.Cause == evidence.Orphan:
		return true
	case f.Tolerated:
		return f.Mechanical()
	case f.Cause == evidence.NameOnly && f.Certain && f.Command == "":
		return false // a setting asks for it
	case f.Cause == evidence.CutShort && f.Command == "" && slices.ContainsFunc(sc.findings, func(other finding.Finding) bool { return other.Rule == lint.LongDescription }):
		return false // that finding has the same fix
	case f.Cause == evidence.Redundant, f.Rule == tiedToPlugin, f.Rule == lint.TriggersInBodyRule, f.SelfReport:
		return true
	}
	return f.Severity != finding.Info
}

func (g *Group) fill(c *Case, members []*finding.Finding) {
	slices.SortStableFunc(members, func(a, b *finding.Finding) int { return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), b.Saves-a.Saves) })
	g.Severity, g.Findings = members[0].Severity, make([]finding.Finding, len(members))
	saves, named := map[string]int{}, make(map[string]bool, len(members))
	for i, f := range members {
		g.Findings[i] = *f
		if !slices.Contains(g.Agents, f.Agent) {
			g.Agents = append(g.Agents, f.Agent)
		}
		if f.Skill != "" && !named[f.Skill] {
			named[f.Skill], g.Skills = true, append(g.Skills, f.Skill)
		}
		saves[f.Agent] += f.Saves
		g.Saves = max(g.Saves, saves[f.Agent])
	}
	g.Gain = g.kind.benefit.gain(len(g.Skills), g.Saves)
	patch := finding.NewPatch(c.Survey.Dir, g.Findings)
	switch g.Diff = patch.Text; {
	case g.Diff != "" && len(g.Skills) == 1:
		g.Command = st("prescribe", g.Skills[0], "--patch") + " | " + patch.Apply
	case g.Diff != "":
		g.Command = st("prescribe", "--patch")
	case len(g.Skills) <= 1 && len(g.Agents) == 1:
		g.Command = cmp.Or(g.Findings[0].Command, g.kind.command)
	default:
		g.Command = g.kind.command
	}
}

// onePerSkill keeps the first finding of each file and place: agents that share a folder say the same of it.
func onePerSkill(findings []finding.Finding) []finding.Finding {
	type location struct {
		file, rule string
		line       int
	}
	seen := map[location]bool{}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		at := location{cmp.Or(f.RealPath, f.Agent+f.Path+f.Skill), f.Rule, f.Line}
		again := seen[at] && !f.SelfReport
		seen[at] = true
		return again
	})
}

// prescribable reports whether a skill can get prescriptions. Bundled ones cannot, nor those of an unknown source
// or another profile, nor one that someone chose to switch off and that the model has not tried to call.
func prescribable(v *health.SkillHealth) bool {
	gated := slices.ContainsFunc(v.Obstacles, func(o evidence.Obstacle) bool { return o.Cause == evidence.Gated || o.Cause == evidence.BadSettings })
	return v.Source != evidence.SourceBundled && v.Source != evidence.SourceUnknown && v.Profile == "" && (v.Status != health.StatusDisabled || v.FailedCalls > 0 || gated)
}
