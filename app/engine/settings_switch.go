package engine

import (
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/agents/toggle"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/switching"
)

// SwitchPlan is a plan to switch skills on or off. Apply carries it out.
type SwitchPlan struct {
	*SettingsPlan
	On bool
	// Switches are those that the plan changes. Unmoved has a skill for each that is as wanted already.
	Switches []switching.Switch
	Unmoved  []*health.SkillHealth
	// Reach says which other skills each switch affects.
	Reach switching.Reach
}

// switchers has the agents that can switch skills, by name. It implements switching.Reach.
type switchers map[string]agents.Switcher

func (s *Settings) switchers() switchers {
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

// PlanSwitch plans to switch skills of a health report on or off.
func (s *Settings) PlanSwitch(report *health.Health, skills []*health.SkillHealth, on bool) *SwitchPlan {
	reach := s.switchers()
	plan := &SwitchPlan{SettingsPlan: s.newPlan(), On: on, Reach: reach}
	here := s.Here()
	if here.Project != report.Project {
		here = s.Projects.Locate(report.Project)
	}
	switches := switching.Covering(report, skills, reach)
	for _, coverage := range report.Agents {
		var turned []switching.Switch
		var unmoved []*health.SkillHealth
		_, ok := plan.add(coverage.Title, func(editor *edit.Editor) error {
			for _, each := range switches {
				if each[0].Agent != coverage.Agent || reach[coverage.Agent] == nil {
					continue
				}
				if changed, err := toggle.Switch(reach[coverage.Agent], editor, each, here, on); err != nil {
					return err
				} else if changed {
					turned = append(turned, each)
				} else {
					unmoved = append(unmoved, each[0])
				}
			}
			return nil
		})
		if ok {
			plan.Switches, plan.Unmoved = append(plan.Switches, turned...), append(plan.Unmoved, unmoved...)
		}
	}
	if !on && slices.ContainsFunc(plan.Switches, func(each switching.Switch) bool { return each[0].Source == evidence.SourceSynced }) {
		s.notef("a synced skill stays on in your account, and hiding it here is not tested against the agent; after the next session, `st scan` shows whether it is still listed")
	}
	return plan
}

// OffChoices offers the skills that are switched off, with a tick for those that st switched off.
func (s *Settings) OffChoices(report *health.Health) ([]switching.Choice, error) {
	notes, err := s.Store.EditNotes()
	return switching.OffChoices(report, s.switchers(), func(v *health.SkillHealth) bool { return toggle.SwitchedOff(notes, &v.Skill) }), err
}

// DormantChoices offers the unused skills, with a tick for those that are safe to switch off.
func (s *Settings) DormantChoices(report *health.Health) ([]switching.Choice, error) {
	for _, coverage := range report.Agents {
		if coverage.Poor() {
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
