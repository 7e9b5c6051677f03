package diagnosis

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
)

// Prescriptions are one plan: an action for each skill that needs one, those that gain most first.
type Prescriptions struct {
	// Groups is the list for a person: findings with the same fix stand together.
	Groups []*Group `json:"groups"`
	// All has each finding on its own, in the order of the groups.
	All   []finding.Finding `json:"prescriptions"`
	Patch finding.Patch     `json:"patch"`
	// After has each agent's listing once Off is switched off and Fixes are made. Withheld names the patch's other files.
	After    []*Outcome            `json:"after"`
	Off      []*health.SkillHealth `json:"-"`
	Fixes    []finding.FileFix     `json:"-"`
	Withheld []string              `json:"-"`
	Health   *health.Health        `json:"-"`
	// Rewrites are the descriptions that the user's agent proposed, if it was asked.
	Rewrites []*Rewrite `json:"rewrites,omitzero"`
	// PromptHooks says, by agent, whether a hook runs on every prompt.
	PromptHooks map[string]*evidence.PromptHook `json:"prompt_hooks"`

	evidence.Window
	Agents   []health.Coverage  `json:"agents"`
	Problems []evidence.Problem `json:"problems"`

	// mechanical has the findings of the patch.
	mechanical []finding.Finding
}

// Group is one thing to do, for one skill or for several.
type Group struct {
	Title    string           `json:"title"`
	Cause    evidence.Cause   `json:"cause"`
	Severity finding.Severity `json:"severity"`
	// Gain says what the fix is worth. Saves is the tokens that switching off saves the agent that saves most.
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

// SwitchesOff reports whether this is the group of the skills that the plan switches off.
func (g *Group) SwitchesOff() bool { return g.kind == switchOff }

// forAuthors puts what only others can mend after all that the user can.
func (g *Group) forAuthors() int {
	if g.kind == tellAuthors {
		return 1
	}
	return 0
}

// Prescribe makes the plan for the given skills, or for all if there are none.
func (c *Case) Prescribe(only []*health.SkillHealth) *Prescriptions {
	p := &Prescriptions{Health: c.Health, Window: c.Health.Window, Agents: c.Health.Agents, Problems: c.Health.Problems, PromptHooks: map[string]*evidence.PromptHook{}}
	members := map[fixKind][]*finding.Finding{}
	actions, allTicked := c.actions(p, only)
	for _, f := range actions {
		kind := fixKindOf(f)
		if members[kind] == nil {
			p.Groups = append(p.Groups, &Group{Title: kind.title, Cause: f.Cause, kind: kind})
		}
		members[kind] = append(members[kind], f)
	}
	for _, g := range p.Groups {
		if g.fill(c, members[g.kind]); g.SwitchesOff() {
			g.promise(p.After, allTicked && len(only) == 0)
		}
	}
	slices.SortStableFunc(p.Groups, func(a, b *Group) int {
		return cmp.Or(a.forAuthors()-b.forAuthors(), a.Severity.Rank()-b.Severity.Rank(), int(a.kind.benefit-b.kind.benefit), len(b.Skills)-len(a.Skills))
	})
	p.All = make([]finding.Finding, 0, len(actions))
	for _, g := range p.Groups {
		p.All = append(p.All, g.Findings...)
		if len(g.Agents) > 1 {
			g.Findings = onePerSkill(g.Findings)
		}
	}
	p.Patch = finding.NewPatch(c.Survey.Dir, p.mechanical)
	return p
}

// actions decides what is switched off, and returns what there is to do. AllTicked is set if `st off --dormant` would switch the same.
func (c *Case) actions(p *Prescriptions, only []*health.SkillHealth) (actions []*finding.Finding, allTicked bool) {
	cases := c.byAgent()
	checks := make([][]*skillCheck, len(cases))
	for i, ac := range cases {
		rows := slices.DeleteFunc(slices.Clone(ac.rows), func(v *health.SkillHealth) bool {
			return len(only) > 0 && !slices.Contains(only, v) || !prescribable(v) || len(only) == 0 && c.Health.InsideAnother(v) || ac.onlyGuessedAt(v)
		})
		similar := ac.findSimilar(rows)
		ac.similar = func(v *health.SkillHealth) *health.SkillHealth { return similar[v] }
		checks[i] = ac.checkSkills(rows)
	}
	choices := switching.DormantChoices(c.Health, c.Reach)
	p.Off, allTicked = unused(choices, slices.Concat(checks...))
	off := map[*health.SkillHealth]bool{}
	for _, v := range p.Off {
		off[v] = true
	}
	var wanted [][]*finding.Finding
	for i, ac := range cases {
		if ac.data.PromptHook != nil {
			p.PromptHooks[ac.data.Agent] = ac.data.PromptHook
		}
		after := ac.outcome(p.Off)
		ac.off, p.After = off, append(p.After, after)
		wanted = append(wanted, ac.wanted(checks[i], after, len(only) > 0)...)
		if len(only) == 0 {
			for _, f := range ac.general(choices, checks[i]) {
				actions = append(actions, &f)
			}
		}
	}
	for _, f := range slices.Concat(wanted...) {
		if f.Mechanical() {
			p.mechanical = append(p.mechanical, *f)
		}
	}
	return append(oneEach(wanted), actions...), allTicked
}

// wanted lists, for each skill, the findings that call for action once the plan's switches are made.
func (ac *agentCase) wanted(checks []*skillCheck, after *Outcome, named bool) (wanted [][]*finding.Finding) {
	// What goes with a switch, such as a broken skill of the same plugin, needs no fix of its own.
	gone := map[string]bool{}
	for _, v := range ac.rows {
		if ac.off[v] && v.Plugin != "" && ac.data.Traits.WholePlugins {
			gone[v.Plugin] = true
		}
	}
	for _, sc := range checks {
		var own []*finding.Finding
		switch {
		case ac.off[sc.SkillHealth]:
			own = append(own, new(sc.switchOff()))
		case gone[sc.Plugin]:
		case sc.Status == health.StatusShadowed && slices.ContainsFunc(ac.byName[sc.Name], func(v *health.SkillHealth) bool { return ac.off[v] }):
		default:
			for i := range sc.findings {
				if f := &sc.findings[i]; sc.actionable(f) && sc.fitsPlan(f, after, named) {
					own = append(own, f)
				}
			}
		}
		if len(own) > 0 {
			wanted = append(wanted, own)
		}
	}
	return wanted
}

// fitsPlan reports whether a finding is still worth acting on beside the rest of the plan, and words its fix to suit.
func (sc *skillCheck) fitsPlan(f *finding.Finding, after *Outcome, named bool) bool {
	switch {
	case f.Cause == evidence.Redundant:
		return !sc.off[sc.similar(sc.SkillHealth)]
	case (f.Cause == evidence.NameOnly || f.Cause == evidence.CutShort) && f.Command != "":
		f.Upstream, f.Fix = false, "Give the listing more room"+prefixed(": ", after.Setting)+WhichAdds(after.SettingTokens)+"."
		return (named || sc.InUse()) && !after.regained[sc.Path]
	case sc.Entry == "" && sc.Loads() && f.Severity != finding.Error && (fixKindOf(f).benefit == likelier || fixKindOf(f).benefit == described):
		return named // no description of a manual skill reaches the model
	case f.Upstream:
		f.Fix = askAuthor
		return named || f.Severity == finding.Error || sc.MayBeInUse() && f.Severity == finding.Warning
	}
	return true
}

// oneEach picks the one action for each file, and keeps it for each agent that calls for it.
func oneEach(wanted [][]*finding.Finding) (actions []*finding.Finding) {
	first := func(a, b *finding.Finding) int {
		return cmp.Or(min(a.Severity.Rank(), 1)-min(b.Severity.Rank(), 1), int(fixKindOf(a).benefit-fixKindOf(b).benefit),
			a.Severity.Rank()-b.Severity.Rank(), len(b.Edits)-len(a.Edits))
	}
	file := func(f *finding.Finding) string { return cmp.Or(f.RealPath, f.Agent+f.Path+f.Skill) }
	best := map[string]*finding.Finding{}
	for _, own := range wanted {
		slices.SortStableFunc(own, first)
		if f := own[0]; best[file(f)] == nil || first(f, best[file(f)]) < 0 {
			best[file(f)] = f
		}
	}
	for _, own := range wanted {
		kind := fixKindOf(best[file(own[0])])
		if i := slices.IndexFunc(own, func(f *finding.Finding) bool { return fixKindOf(f) == kind }); i >= 0 {
			own[i].Further = len(own) - 1
			actions = append(actions, own[i])
		}
	}
	return actions
}

// checkSkills checks the skills in parallel.
func (ac *agentCase) checkSkills(rows []*health.SkillHealth) []*skillCheck {
	checks := make([]*skillCheck, len(rows))
	parallel.For(len(rows), func(i int) { checks[i] = ac.checkSkill(rows[i], false) })
	return checks
}

// general finds what concerns no one skill: plugins, strays, unknown names and the agent itself.
func (ac *agentCase) general(choices []switching.Choice, checks []*skillCheck) []finding.Finding {
	findings := slices.Concat(ac.unusedPlugins(choices), ac.halfUsedPlugins(checks))
	// unchosen counts the skills that stay and that the model passed over, and omitted is set if it saw only their names.
	unchosen, omitted := 0, (*evidence.Obstacle)(nil)
	for _, sc := range checks {
		if sc.Entry != "" && sc.sessionsListed() >= minSessionsListed && sc.FiresByModel == 0 && sc.Status != health.StatusUnknown && !ac.off[sc.SkillHealth] {
			unchosen, omitted = unchosen+1, sc.UniversalObstacle()
		}
	}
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
		f.Rule, f.Evidence = allNameOnly, fmt.Sprintf("%s The logs show %s that the model never chose.", f.Evidence, wording.Count(unchosen, "listed skill"))
		findings = append(findings, f.Of(whole))
	}
	if hook := ac.data.PromptHook; hook != nil && !hook.Exists && unchosen > 0 {
		findings = append(findings, finding.Finding{
			Cause: evidence.NoPromptHook, Severity: finding.Info, File: hook.File,
			Evidence: fmt.Sprintf("%s has no %s hook, and its logs show %s that the model never chose.", ac.data.Title, hook.Event, wording.Count(unchosen, "listed skill")),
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
	case f.Cause == evidence.Redundant, f.Rule == lint.TriggersInBodyRule, f.SelfReport:
		return true
	}
	return f.Severity != finding.Info
}

func sameJobFirst(f *finding.Finding) int {
	if f.Cause == evidence.Redundant {
		return 0
	}
	return 1
}

func (g *Group) fill(c *Case, members []*finding.Finding) {
	slices.SortStableFunc(members, func(a, b *finding.Finding) int {
		return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), sameJobFirst(a)-sameJobFirst(b))
	})
	g.Severity, g.Findings = members[0].Severity, make([]finding.Finding, len(members))
	named := make(map[string]bool, len(members))
	for i, f := range members {
		g.Findings[i] = *f
		if !slices.Contains(g.Agents, f.Agent) {
			g.Agents = append(g.Agents, f.Agent)
		}
		if f.Skill != "" && !named[f.Skill] {
			named[f.Skill], g.Skills = true, append(g.Skills, f.Skill)
		}
	}
	if g.Gain = g.kind.benefit.gain(len(g.Skills)); g.kind == weighPlugins || g.kind == dropPlugins {
		g.Gain = "affects " + wording.Count(len(g.Skills), "plugin")
	}
	switch g.Diff = finding.NewPatch(c.Survey.Dir, g.Findings).Text; {
	case g.Diff != "" && len(g.Skills) == 1:
		g.Command = st("prescribe", g.Skills[0], "--apply")
	case g.Diff != "":
		g.Command = st("prescribe", "--apply")
	case len(g.Skills) <= 1 && len(g.Agents) == 1:
		g.Command = cmp.Or(g.Findings[0].Command, g.kind.command)
	default:
		g.Command = g.kind.command
	}
}

// promise gives the group of the skills that are switched off its gain.
func (g *Group) promise(after []*Outcome, allTicked bool) {
	var gains []string
	for _, o := range after {
		if slices.Contains(g.Agents, o.Agent) {
			g.Saves = max(g.Saves, o.Rounded())
			gains = append(gains, o.String()+" in "+o.Title)
		}
	}
	if g.Cause, g.Gain = evidence.DormantCost, wording.List(gains); allTicked {
		g.Command = st("off", "--dormant")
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
