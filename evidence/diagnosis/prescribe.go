package diagnosis

import (
	"cmp"
	"fmt"
	"runtime"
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
	// Groups is the list for a person: like findings stand together.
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
	// Findings has one for each skill, the most used or the dearest first.
	Findings []finding.Finding `json:"-"`
	// Diff has the mechanical fixes among them.
	Diff string `json:"diff,omitzero"`

	kind fixKind
}

// Prescribe ranks the fixes for the given skills, or for all if there are none.
func (c *Case) Prescribe(only []*health.SkillHealth) *Prescriptions {
	p := &Prescriptions{Window: c.Health.Window, Agents: c.Health.Agents, Problems: c.Health.Problems, PromptHooks: map[string]*evidence.PromptHook{}}
	members, total := map[fixKind][]*finding.Finding{}, 0
	for _, w := range c.byAgent() {
		if w.data.PromptHook != nil {
			p.PromptHooks[w.data.Agent] = w.data.PromptHook
		}
		for _, f := range w.prescribe(only) {
			r := fixKindOf(f)
			if members[r] == nil {
				p.Groups = append(p.Groups, &Group{Title: r.title, Cause: f.Cause, kind: r})
			}
			members[r], total = append(members[r], f), total+1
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
func (w *agentCase) prescribe(only []*health.SkillHealth) []*finding.Finding {
	rows := slices.DeleteFunc(slices.Clone(w.rows), func(v *health.SkillHealth) bool {
		return len(only) > 0 && !slices.Contains(only, v) || !prescribable(v)
	})
	var findings []*finding.Finding
	unchosen, omitted := 0, (*evidence.Obstacle)(nil)
	for _, e := range w.checkSkills(rows) {
		for i := range e.findings {
			if e.actionable(&e.findings[i]) {
				findings = append(findings, &e.findings[i])
			}
		}
		if e.Entry != "" && e.sessionsListed() >= minSessionsListed && e.FiresByModel == 0 && e.Status != health.StatusUnknown {
			unchosen, omitted = unchosen+1, universal(&e.Skill)
		}
	}
	if len(only) == 0 {
		for _, f := range w.general(unchosen, omitted) {
			findings = append(findings, &f)
		}
	}
	return findings
}

// checkSkills shares the skills among the processors.
func (w *agentCase) checkSkills(rows []*health.SkillHealth) []*skillCheck {
	checks := make([]*skillCheck, len(rows))
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for first := range min(workers, len(rows)) {
		own := *w
		own.keys = lint.NewKnownKeys(w.Keys)
		group.Go(func() {
			for i := first; i < len(rows); i += workers {
				checks[i] = own.checkSkill(rows[i], false)
				checks[i].dormantCost()
			}
		})
	}
	group.Wait()
	return checks
}

// general finds what is about no skill that the agent has: strays, unknown names and the agent
// itself. Its model has passed over so many skills, from a listing of bare names if omitted says so.
func (w *agentCase) general(unchosen int, omitted *evidence.Obstacle) (findings []finding.Finding) {
	for i := range w.Strays {
		if skill := &w.Strays[i]; len(w.byName[skill.Name]) == 0 && (skill.Agent == "" || skill.Agent == w.data.Agent) {
			findings = append(findings, w.stray(skill)...)
		}
	}
	for _, call := range w.Health.UnknownCalls {
		if call.Agent == w.data.Agent && w.Survey.Window.Contains(call.Last) {
			findings = append(findings, w.unknownCall(call))
		}
	}
	whole := &evidence.Skill{Agent: w.data.Agent}
	if lost := w.lost().before; len(lost) > 0 {
		if f := w.lostListing(lost); f.Severity != finding.Info {
			findings = append(findings, f.Of(whole))
		}
	}
	if omitted != nil {
		f := finding.FromObstacle(*omitted)
		f.Rule, f.Evidence = allNameOnly, fmt.Sprintf("%s It has not chosen %s on offer.", f.Evidence, wording.Count(unchosen, "skill"))
		findings = append(findings, f.Of(whole))
	}
	if hook := w.data.PromptHook; hook != nil && !hook.Exists && unchosen > 0 {
		findings = append(findings, finding.Finding{
			Cause: evidence.NoPromptHook, Severity: finding.Info, File: hook.File,
			Evidence: fmt.Sprintf("%s has no %s hook, and its model has not chosen %s on offer.", w.data.Title, hook.Event, wording.Count(unchosen, "skill")),
			Fix:      fmt.Sprintf("If better descriptions are not enough, add a hook under hooks.%s that prints a reminder to check the skills. It costs tokens on every prompt.", hook.Event),
		}.Of(whole))
	}
	return findings
}

// actionable reports whether a finding is something to fix, and not a choice or mere history.
func (e *skillCheck) actionable(f *finding.Finding) bool {
	switch {
	case f.Cause == evidence.Orphan:
		return true
	case f.Tolerated:
		return f.Mechanical()
	case f.Cause == evidence.NameOnly && f.Certain && f.Command == "":
		return false // a setting asks for it
	case f.Cause == evidence.CutShort && f.Command == "" && slices.ContainsFunc(e.findings, func(other finding.Finding) bool { return other.Rule == lint.LongDescription }):
		return false // that finding has the same fix
	case f.Cause == evidence.Redundant, f.Rule == tiedToPlugin, f.Rule == "triggers-in-body", f.SelfReport:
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

// prescribable reports whether a skill can get prescriptions. A bundled one cannot, and nor can one
// that someone chose to switch off and that the model has not tried to call.
func prescribable(v *health.SkillHealth) bool {
	gated := slices.ContainsFunc(v.Obstacles, func(o evidence.Obstacle) bool { return o.Cause == evidence.Gated })
	return v.Source != evidence.SourceBundled && (v.Status != health.StatusDisabled || v.FailedCalls > 0 || gated)
}
