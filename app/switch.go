package app

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"example.com/st/app/engine"
	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
	"example.com/st/tui/checklist"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// switchArgs is what off and on have in common.
type switchArgs struct {
	Names []string `arg:"" optional:"" name:"skill" help:"The names of skills or plugins."`
	Skill []string `placeholder:"NAME" sep:"none" help:"A skill, if not given as an argument."`
	scopeFlags
	consent
}

func (a *switchArgs) names() []string { return slices.Concat(a.Names, a.Skill) }

type offCmd struct {
	Dormant bool `help:"Choose among the unused skills. Without a terminal, --yes takes those that are ticked."`
	switchArgs
}

func (*offCmd) Help() string {
	return withAgent("It uses each agent's own switch, and never edits or deletes a skill.\n\nExamples:\n\n  st off --dormant\n  st off pdf --agent AGENT")
}

func (cmd *offCmd) Run(c *console) error {
	if cmd.Dormant == (len(cmd.names()) > 0) {
		return engine.Usagef("either name the skills to switch off, or give --dormant")
	}
	return cmd.run(c, false, c.Settings.DormantChoices)
}

type onCmd struct {
	switchArgs
}

func (*onCmd) Help() string {
	return "With no name it offers all that are off, and ticks those that `st off` switched off.\n\nExample:\n\n  st on pdf"
}

func (cmd *onCmd) Run(c *console) error { return cmd.run(c, true, c.Settings.OffChoices) }

func (a *switchArgs) run(c *console, on bool, listChoices func(*health.Health) ([]switching.Choice, error)) error {
	a.scope.Needs = !on
	report, err := c.Scanner.Scan(a.scope)
	if err != nil {
		return err
	}
	way := onOrOff(on)
	var skills []*health.SkillHealth
	for _, name := range a.names() {
		found, err := switching.Named(report, name)
		if err != nil {
			return err
		}
		skills = append(skills, found...)
	}
	if len(skills) == 0 {
		choices, err := listChoices(report)
		if err != nil {
			return err
		}
		if skills, err = a.choose(c, report, choices, way); len(skills) == 0 {
			return err
		}
	}

	plan := c.Settings.PlanSwitch(report, skills, on)
	for _, v := range plan.Unmoved {
		if !on || v.Loads() {
			notef("%s is already %s in %s", v.Name, way, report.Coverage(v.Agent).Title)
		}
	}
	question := fmt.Sprintf("Switch %s %s?", wording.Count(len(slices.Concat(plan.Switches...)), "skill"), way)
	wrote, err := c.change(a.consent, question, plan.SettingsPlan, func(p *style.Page) { previewSwitch(p, report, plan) })
	switch {
	case wrote && !on:
		notef("this holds from the next session; `st on` takes it back")
	case on && err == nil && (wrote || len(plan.Changes) == 0) && len(plan.Refused) == 0:
		err = c.Settings.StillOff(a.scope, skills)
	}
	return errors.Join(append(plan.Refused, err)...)
}

// choose has the user tick skills, or where a flag has answered takes the ticks as they are.
func (a *switchArgs) choose(c *console, health *health.Health, choices []switching.Choice, way string) (skills []*health.SkillHealth, err error) {
	if len(choices) == 0 {
		notef("there is no skill to switch %s", way)
		return nil, nil
	}
	list := &checklist.List{Title: "Which skills do you want to switch " + way + "?", Table: view.Choices(health, choices)}
	for _, choice := range choices {
		list.Ticked = append(list.Ticked, choice.Reason == "")
	}
	accepted := true
	if interactive() && !a.Yes {
		accepted, err = list.Ask()
	} else {
		err = c.print(os.Stdout, func(p *style.Page) { list.Draw(p); p.Gap() })
	}
	for i, choice := range choices {
		if accepted && list.Ticked[i] {
			skills = append(skills, choice.Skills...)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(skills) == 0 {
		notef("no skill was chosen, so nothing was changed")
	}
	return skills, nil
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func previewSwitch(p *style.Page, report *health.Health, plan *engine.SwitchPlan) {
	view.Switches(p, report, plan.Reach, plan.Switches, plan.On)
	preview(p, plan.Changes)
}
