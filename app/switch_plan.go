package app

import (
	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/agents/toggle"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// switchPlan is a plan to switch skills on or off. applySettings carries it out.
type switchPlan struct {
	*settingsPlan
	On bool
	// Switches are those that the plan turns. Unmoved has a skill for each that needs no turning.
	Switches []switching.Switch
	Unmoved  []*health.SkillHealth
	health   *health.Health
	reach    switchers
}

// switchers has the agents that can switch skills, by name. It implements switching.Reach.
type switchers map[string]agents.Switcher

func (c *console) switchers() switchers {
	all := switchers{}
	for _, agent := range c.Agents {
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

// planSwitch plans to switch skills of a health report on or off. It prints and writes nothing.
func (c *console) planSwitch(report *health.Health, skills []*health.SkillHealth, on bool) *switchPlan {
	plan := &switchPlan{settingsPlan: c.newSettingsPlan(), On: on, health: report, reach: c.switchers()}
	here := c.Here()
	if here.Project != report.Project {
		here = c.Projects.Locate(report.Project)
	}
	switches := switching.Covering(report, skills, plan.reach)
	for _, coverage := range report.Agents {
		var turned []switching.Switch
		var unmoved []*health.SkillHealth
		_, ok := plan.add(coverage.Title, func(editor *edit.Editor) error {
			for _, each := range switches {
				if each[0].Agent != coverage.Agent || plan.reach[coverage.Agent] == nil {
					continue
				}
				if changed, err := toggle.Switch(plan.reach[coverage.Agent], editor, each, here, on); err != nil {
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
	return plan
}

// draw previews the plan.
func (p *switchPlan) draw(page *style.Page) {
	view.Switches(page, p.health, p.reach, p.Switches, p.On)
	preview(page, p.Changes)
}

// offChoices offers the skills that are switched off, with a tick for those that st switched off.
func (c *console) offChoices(report *health.Health) ([]switching.Choice, error) {
	notes, err := c.Store.EditNotes()
	return switching.OffChoices(report, c.switchers(), func(v *health.SkillHealth) bool { return toggle.SwitchedOff(notes, &v.Skill) }), err
}
