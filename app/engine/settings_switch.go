package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/agents/toggle"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
)

// SwitchPlan is a plan to switch skills on or off. Apply carries it out.
type SwitchPlan struct {
	*SettingsPlan
	Report  *health.Health
	Way     switching.Way
	Preview switching.Preview
	// Switches are those that the plan changes. Unmoved has a skill for each that is as wanted already.
	Switches []switching.Switch
	Unmoved  []*health.SkillHealth

	reach  switchers
	here   workdir.Place
	keep   []*health.SkillHealth
	copied []pluginCopy
}

// switchers has the agents that can switch skills, by name. It implements switching.Reach.
type switchers map[string]agents.Switcher

func (s *Machine) switchers() switchers {
	all := switchers{}
	for _, agent := range s.Agents {
		if switcher, ok := agent.(agents.Switcher); ok {
			all[agent.Name()] = switcher
		}
	}
	return all
}

func (s switchers) Affects(skill, other *evidence.Skill) bool {
	switcher := s[skill.Agent]
	return switcher != nil && switcher.Affects(skill, other)
}

func (s switchers) AlsoSwitched(skill *evidence.Skill) []string {
	if bundler, ok := s[skill.Agent].(agents.PluginSwitcher); ok {
		return bundler.AlsoSwitched(skill)
	}
	return nil
}

func (s switchers) Ties(skill *evidence.Skill, survey *scan.Survey) []switching.Tie {
	if bundler, ok := s[skill.Agent].(agents.PluginSwitcher); ok {
		return bundler.Ties(skill, &survey.Agent(skill.Agent).Inventory, new(workdir.ProjectResolver).Locate(survey.Dir))
	}
	return nil
}

// PlanSwitch plans to switch skills of a health report. Those to keep stay, as copies where their whole plugin has to go.
func (s *Settings) PlanSwitch(report *health.Health, skills []*health.SkillHealth, way switching.Way, keep ...*health.SkillHealth) *SwitchPlan {
	plan := &SwitchPlan{SettingsPlan: s.newPlan(), Way: way, Report: report, reach: s.switchers(), here: s.Here(), keep: keep}
	if plan.here.Project != report.Project {
		plan.here = s.Projects.Locate(report.Project)
	}
	if len(keep) > 0 && plan.NoStore != nil {
		plan.Refused = append(plan.Refused, fmt.Errorf("nothing was changed, because st could not note which copies to remove again: %w", plan.NoStore))
		return plan
	}
	switches := switching.Covering(report, skills, plan.reach)
	for _, coverage := range report.Agents {
		if plan.reach[coverage.Agent] == nil {
			plan.leaveAlone(coverage, skills)
			continue
		}
		var part switchPart
		if _, ok := plan.add(coverage.Title, func(editor *edit.Editor) error {
			part = switchPart{}
			for _, each := range switches {
				if each[0].Agent == coverage.Agent {
					if err := plan.turn(editor, each, &part); err != nil {
						return err
					}
				}
			}
			if way == switching.On {
				return nil
			}
			part.Warn(report, part.turned, plan.reach)
			return s.spareOtherAgents(editor, coverage, report, skills)
		}); ok {
			plan.Switches, plan.Unmoved = append(plan.Switches, part.turned...), append(plan.Unmoved, part.unmoved...)
			plan.Preview.Skills, plan.Preview.Warnings = append(plan.Preview.Skills, part.Skills...), append(plan.Preview.Warnings, part.Warnings...)
			plan.copied = append(plan.copied, part.copied...)
		}
	}
	if plan.Preview.Agents = switching.Savings(report, plan.Preview.Of(switching.Off, switching.Manual)); way == switching.On {
		s.weighSwitchingOn(plan)
	}
	for _, c := range report.Agents {
		if !slices.ContainsFunc(plan.Preview.Agents, func(known health.Saving) bool { return known.Agent == c.Agent }) {
			plan.Preview.Agents = append(plan.Preview.Agents, health.Saving{Agent: c.Agent})
		}
	}
	if len(plan.copied) > 0 {
		plan.then = func() error { return s.Store.KeepSkillVersions(plan.linkHistories()) }
	}
	return plan
}

// leaveAlone says that an agent has no switch for its part of the skills. That fails the plan if they are all its own.
func (p *SwitchPlan) leaveAlone(agent health.Coverage, skills []*health.SkillHealth) {
	var names []string
	for _, v := range skills {
		if v.Agent == agent.Agent {
			names = append(names, v.Name)
		}
	}
	text := fmt.Sprintf("st knows no setting that switches a skill in %s, so nothing changes there for %s", agent.Title, wording.Some(slices.Compact(slices.Clone(names)), 6))
	switch {
	case len(names) == 0:
	case len(names) == len(skills):
		p.Refused = append(p.Refused, errors.New(text))
	case p.Way != switching.On:
		p.Preview.Warnings = append(p.Preview.Warnings, text+".")
	}
}

// switchPart is what a plan does in one agent.
type switchPart struct {
	switching.Preview
	turned  []switching.Switch
	unmoved []*health.SkillHealth
	copied  []pluginCopy
}

// pluginCopy is a plugin's skill, and the folder or file of the copy that st makes or removes.
type pluginCopy struct {
	of *health.SkillHealth
	at string
}

// turn plans one switch.
func (p *SwitchPlan) turn(editor *edit.Editor, each switching.Switch, part *switchPart) error {
	agent := p.reach[each[0].Agent]
	way, err := toggle.WayFor(agent, &each[0].Skill, p.Way)
	if err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(each), func(v *health.SkillHealth) bool { return !slices.Contains(p.keep, v) })
	if bundler, whole := agent.(agents.PluginSwitcher); whole && len(kept) > 0 {
		if err := p.copyOut(editor, bundler, kept, part); err != nil {
			return err
		}
	} else if len(kept) > 0 {
		part.Add(switching.Kept, "kept", kept...)
		return nil
	}
	for _, v := range each {
		if at := editor.Notes.CopyOf(v.Key()); at == "" || way != switching.On {
			continue
		} else if editor.RemoveCopy(v.Key()) {
			part.copied = append(part.copied, pluginCopy{v, at})
		} else {
			part.Warnings = append(part.Warnings, fmt.Sprintf("The copy of %s at %s has been edited, so it stays beside the plugin's.", v.Name, at))
		}
	}
	changed, err := toggle.Switch(agent, editor, each, p.here, way)
	if !changed {
		part.unmoved = append(part.unmoved, each[0])
		part.Add("", "already "+string(way), each[0])
		return err
	}
	part.turned = append(part.turned, each)
	part.Add(way, "", each...)
	if besides := p.reach.AlsoSwitched(&each[0].Skill); way == switching.On && len(besides) > 0 {
		part.Warnings = append(part.Warnings, fmt.Sprintf("The %s of %s come back, and what they cost is not counted here.", wording.List(besides), each[0].Plugin))
	}
	return err
}

func (p *SwitchPlan) copyOut(editor *edit.Editor, agent agents.PluginSwitcher, kept []*health.SkillHealth, part *switchPart) error {
	keeping := switching.Keep(p.Report, p.reach, kept)
	if err := keeping.Refusal(); err != nil {
		return err
	}
	var skills []*evidence.Skill
	for _, v := range kept {
		skills = append(skills, &v.Skill)
	}
	var faults []error
	for _, v := range kept {
		faults = append(faults, agent.CopyOut(editor, &v.Skill, skills, &p.Report.Survey.Agent(v.Agent).Inventory, p.here))
		part.copied = append(part.copied, pluginCopy{v, editor.Notes.CopyOf(v.Key())})
	}
	part.Add(switching.Kept, "kept as your own copy", kept...)
	part.Warnings = append(part.Warnings, keeping.Warnings()...)
	return errors.Join(faults...)
}

// linkHistories returns the versions by which a copy gets the history of the plugin's skill, and gives its own back when it goes.
func (p *SwitchPlan) linkHistories() map[string][]scan.SkillVersion {
	linked := map[string][]scan.SkillVersion{}
	for _, c := range p.copied {
		project := ""
		if !evidence.Within(c.at, p.Report.Survey.Agent(c.of.Agent).Home) {
			project = cmp.Or(c.of.Project, p.here.Project)
		}
		from, to := c.of.Key(), evidence.SkillKey(c.of.Agent, evidence.BareName(c.of.Name), project)
		if p.Way == switching.On {
			from, to = to, from
		}
		if seen := slices.Clone(p.Report.Survey.Versions[c.of.Key()]); len(seen) > 0 {
			seen[len(seen)-1].From = append(slices.Clip(seen[len(seen)-1].From), from)
			linked[to] = seen
		}
	}
	return linked
}

// weighSwitchingOn works out what a plan costs: what it would save to switch the skills off again, under the settings that it leaves.
func (s *Settings) weighSwitchingOn(plan *SwitchPlan) {
	if len(plan.Changes) == 0 {
		return
	}
	after, err := s.scanAfter(plan.Report.Survey.Scope, plan.Changes)
	if err != nil {
		plan.Refused = append(plan.Refused, err)
		return
	}
	// A skill that takes the place of its copy costs no more than that did.
	back := map[string]bool{}
	for _, v := range plan.Preview.Of(switching.On) {
		back[v.Key()+v.Path] = !slices.ContainsFunc(plan.copied, func(c pluginCopy) bool { return c.of == v })
	}
	for _, saving := range switching.Savings(after, slices.DeleteFunc(slices.Clone(after.Skills), func(v *health.SkillHealth) bool { return !back[v.Key()+v.Path] })) {
		plan.Preview.Agents = append(plan.Preview.Agents, health.Saving{Agent: saving.Agent, Tokens: -saving.Tokens, Regained: -saving.Regained})
	}
}

// OffChoices offers the skills that are switched off, with a tick for those that st switched off.
func (s *Settings) OffChoices(report *health.Health) ([]switching.Choice, error) {
	notes, err := s.Store.EditNotes()
	return switching.OffChoices(report, s.switchers(), func(v *health.SkillHealth) bool { return toggle.SwitchedOff(notes, &v.Skill) }), err
}

// DormantChoices offers the unused skills, with a tick for those that are safe to switch off.
func (s *Settings) DormantChoices(report *health.Health) ([]switching.Choice, error) {
	for _, coverage := range report.Agents {
		if coverage.Inferred && len(report.Agents) == 1 {
			s.notef("none of the skills of %s is offered: its logs cannot show that one is unused", coverage.Title)
		} else if coverage.Poor() && !coverage.Inferred {
			s.notef("none of the skills of %s is offered: %s", coverage.Title, coverage.Doubt(report.Window))
		}
	}
	return switching.DormantChoices(report, s.switchers()), nil
}

// StillOff looks again at skills that were to come on, and says what else keeps any of them out.
func (s *Settings) StillOff(scope scan.Scope, skills []*health.SkillHealth) error {
	scope.StoredOnly = true
	survey, err := s.scanner.Survey(scope)
	if err != nil {
		return err
	}
	return switching.StillOff(survey, skills)
}
