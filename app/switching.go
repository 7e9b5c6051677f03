package app

import (
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/evidence"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// switchPlan is a plan to switch skills on or off. applySettings carries it out.
type switchPlan struct {
	*settingsPlan
	On bool
	// Switches are those that the plan turns. Unmoved has a skill for each that needs no turning.
	Switches []evidence.Switch
	Unmoved  []*evidence.Vitals
	health   *evidence.Health
}

func (c *console) switchers() map[string]agents.Switcher {
	switchers := map[string]agents.Switcher{}
	for _, agent := range c.agents {
		if switcher, ok := agent.(agents.Switcher); ok {
			switchers[agent.Name()] = switcher
		}
	}
	return switchers
}

func (c *console) takes() evidence.Takes {
	switchers := c.switchers()
	return func(skill, other *evidence.Skill) bool {
		switcher := switchers[skill.Agent]
		return switcher != nil && switcher.Takes(skill, other)
	}
}

// planSwitch plans to switch skills of a health report on or off. It prints and writes nothing.
func (c *console) planSwitch(health *evidence.Health, skills []*evidence.Vitals, on bool) *switchPlan {
	plan := &switchPlan{settingsPlan: c.newSettingsPlan(), On: on, health: health}
	here := c.atlas.Locate(c.dir)
	if here.Project != health.Project {
		here = c.atlas.Locate(health.Project)
	}
	switches, switchers := health.Switches(skills, c.takes()), c.switchers()
	for _, coverage := range health.Agents {
		var turned []evidence.Switch
		var unmoved []*evidence.Vitals
		_, ok := plan.add(coverage.Title, func(desk *edit.Desk) error {
			for _, each := range switches {
				if each[0].Agent != coverage.Agent || switchers[coverage.Agent] == nil {
					continue
				}
				if changed, err := agents.Flip(switchers[coverage.Agent], desk, each, here, on); err != nil {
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
	view.Switches(page, p.health, p.Switches, p.On)
	preview(page, p.Changes)
}

// offOffers offers the skills that are switched off, with a tick for those that st switched off.
func (c *console) offOffers(health *evidence.Health) ([]evidence.Offer, error) {
	notes, err := c.store.EditNotes()
	byST := func(v *evidence.Vitals) bool { return agents.SwitchedOff(notes, &v.Skill) }
	off := slices.DeleteFunc(slices.Clone(health.Skills), func(v *evidence.Vitals) bool {
		o := v.Obstacle(evidence.Disabled)
		return !byST(v) && (o == nil || o.Cause != evidence.TurnedOff || !v.Switchable())
	})
	return health.Offers(off, c.takes(), func(skills []*evidence.Vitals) string {
		if slices.ContainsFunc(skills, byST) {
			return ""
		}
		return "st did not switch it off"
	}), err
}
