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
	Unmoved  []*health.Vitals
	health   *health.Health
	wiring   switchers
}

// switchers has the agents that can switch skills, by name. It implements switching.Wiring.
type switchers map[string]agents.Switcher

func (c *console) switchers() switchers {
	all := switchers{}
	for _, agent := range c.agents {
		if switcher, ok := agent.(agents.Switcher); ok {
			all[agent.Name()] = switcher
		}
	}
	return all
}

func (s switchers) Takes(skill, other *evidence.Skill) bool {
	switcher := s[skill.Agent]
	return switcher != nil && switcher.Takes(skill, other)
}

func (s switchers) Besides(skill *evidence.Skill) []string {
	if bundler, ok := s[skill.Agent].(agents.Bundler); ok {
		return bundler.Besides(skill)
	}
	return nil
}

// planSwitch plans to switch skills of a health report on or off. It prints and writes nothing.
func (c *console) planSwitch(report *health.Health, skills []*health.Vitals, on bool) *switchPlan {
	plan := &switchPlan{settingsPlan: c.newSettingsPlan(), On: on, health: report, wiring: c.switchers()}
	here := c.atlas.Locate(c.dir)
	if here.Project != report.Project {
		here = c.atlas.Locate(report.Project)
	}
	switches := switching.Switches(report, skills, plan.wiring)
	for _, coverage := range report.Agents {
		var turned []switching.Switch
		var unmoved []*health.Vitals
		_, ok := plan.add(coverage.Title, func(desk *edit.Desk) error {
			for _, each := range switches {
				if each[0].Agent != coverage.Agent || plan.wiring[coverage.Agent] == nil {
					continue
				}
				if changed, err := toggle.Flip(plan.wiring[coverage.Agent], desk, each, here, on); err != nil {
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
	view.Switches(page, p.health, p.wiring, p.Switches, p.On)
	preview(page, p.Changes)
}

// offOffers offers the skills that are switched off, with a tick for those that st switched off.
func (c *console) offOffers(report *health.Health) ([]switching.Offer, error) {
	notes, err := c.store.EditNotes()
	return switching.OffOffers(report, c.switchers(), func(v *health.Vitals) bool { return toggle.SwitchedOff(notes, &v.Skill) }), err
}
