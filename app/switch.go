package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/st/agents/edit"
	"example.com/st/app/engine"
	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
	"example.com/st/tui"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// switchArgs is what off and on have in common.
type switchArgs struct {
	Names []string `arg:"" optional:"" name:"skill" help:"The names of skills or plugins."`
	Skill []string `placeholder:"NAME" sep:"none" help:"A skill, if not given as an argument."`
	All   bool     `help:"List every skill and setting. On a terminal, a long list is otherwise summed up."`
	scopeFlags
	consent
	output
}

func (a *switchArgs) names() []string { return slices.Concat(a.Names, a.Skill) }

type offCmd struct {
	Dormant bool     `help:"Choose among the unused skills. Where the agent allows it, they go off as with --manual. In a script, --yes takes those that st suggests."`
	Fully   bool     `xor:"way" help:"With --dormant, switch them off altogether, so that you cannot call them either."`
	Manual  bool     `xor:"way,keep" help:"Only hide the skills from the model and its subagents. You can still call them by name."`
	Keep    []string `xor:"keep" placeholder:"SKILL" help:"Keep these skills of the named plugin. They are copied out if the agent can only switch off a whole plugin."`
	switchArgs
}

func (*offCmd) Help() string {
	return paragraphs(
		"It changes the agent's own settings, and never edits or deletes a skill. It shows the change and asks first, and st on takes it "+
			"back.",
		examples("st off --dormant", "st off pdf --agent AGENT", "st off PLUGIN --keep notes,review"),
	)
}

func (cmd *offCmd) Run(c *console) error {
	way := switching.Off
	switch {
	case cmd.Dormant == (len(cmd.names()) > 0):
		return engine.Usagef("either name the skills to switch off, or give --dormant")
	case len(cmd.Keep) > 0 && len(cmd.names()) != 1:
		return engine.Usagef("--keep goes with the name of one plugin; to keep skills from --dormant, list them as keep under [off] in .st.toml")
	case cmd.Manual:
		way = switching.Manual
	case cmd.Dormant && !cmd.Fully:
		way = switching.Prune
	}
	cmd.scope.Needs = true
	return cmd.run(c, way, cmd.Keep, c.Settings.DormantChoices)
}

type onCmd struct {
	switchArgs
}

func (*onCmd) Help() string {
	return paragraphs(
		"It takes back what st off did. With no name it lets you choose among all the skills that are off, with those that st off switched "+
			"already ticked.",
		examples("st on pdf"),
	)
}

func (cmd *onCmd) Run(c *console) error { return cmd.run(c, switching.On, nil, c.Settings.OffChoices) }

func (a *switchArgs) run(c *console, way switching.Way, keep []string, listChoices func(*health.Health) ([]switching.Choice, error)) error {
	report, err := c.Scanner.Scan(a.scope)
	if err != nil {
		return err
	}
	var skills, kept []*health.SkillHealth
	var left []switching.Choice
	switch {
	case len(keep) > 0:
		skills, kept, err = switching.ToKeep(report, a.names()[0], keep)
	case len(a.names()) > 0:
		skills, err = a.named(report)
	default:
		skills, left, err = a.choose(report, way, listChoices)
	}
	if err != nil {
		return err
	}
	plan := c.Settings.PlanSwitch(report, skills, way, kept...)
	for _, line := range plan.Preview.Skills {
		if slices.Contains(plan.Unmoved, line.Skill) && (way != switching.On || line.Skill.Loads()) {
			notef("%s is %s in %s", line.Name, line.Reason, report.Coverage(line.Agent).Title)
		}
	}
	for _, choice := range left {
		plan.Preview.Leave(choice)
	}
	draw := func(p *style.Page) {
		view.SwitchSavings(p, report, &plan.Preview)
		previewSwitch(p, plan, a.All || p.Width == 0)
		// The question comes next, and the first line of a long preview has scrolled away by then.
		if screenful := 20; p.Width > 0 && len(p.Lines) > screenful {
			p.Gap()
			view.SwitchSavings(p, report, &plan.Preview)
		}
	}
	return c.showThenApply(a.output, &plan.Preview.Applied, &plan.Preview, draw, func() (bool, error) {
		wrote, err := c.change(a.consent, switchQuestion(plan), plan.SettingsPlan, func(*style.Page) {})
		switch {
		case wrote && way != switching.On:
			notef("this holds from the next session; `st on` takes it back")
		case way == switching.On && len(skills) > 0 && err == nil && (wrote || len(plan.Changes) == 0) && len(plan.Refused) == 0:
			err = c.Settings.StillOff(a.scope, skills)
		}
		return wrote, errors.Join(append(plan.Refused, err)...)
	})
}

func switchQuestion(plan *engine.SwitchPlan) string {
	if len(plan.Preview.Of(switching.Manual, switching.Kept)) > 0 {
		return "Go ahead, with " + view.SwitchCounts(&plan.Preview, "") + "?"
	}
	return "Switch " + view.SwitchCounts(&plan.Preview, "") + "?"
}

func (a *switchArgs) named(report *health.Health) (skills []*health.SkillHealth, err error) {
	for _, name := range a.names() {
		found, err := switching.Named(report, name)
		if err != nil {
			return nil, err
		}
		skills = append(skills, found...)
	}
	return skills, nil
}

// choose has the user tick skills, or where a flag has answered takes the ticks as they are. It also returns the other choices.
func (a *switchArgs) choose(report *health.Health, way switching.Way, listChoices func(*health.Health) ([]switching.Choice, error)) (skills []*health.SkillHealth, left []switching.Choice, err error) {
	choices, err := listChoices(report)
	verb := map[switching.Way]string{switching.On: "switch on", switching.Off: "switch off", switching.Manual: "make manual", switching.Prune: "prune"}[way]
	if err != nil || len(choices) == 0 {
		if err == nil {
			notef("there is no skill to %s", verb)
		}
		return nil, nil, err
	}
	list := &tui.Checklist{Title: "Which skills do you want to " + verb + "?", Table: view.Choices(report, choices), Ticked: switching.Ticks(choices)}
	list.Note = func(row int) string { return view.ChoiceReason(choices[row]) }
	if way != switching.On {
		list.Outcome = func() string { return savingOf(report, choices, list.Ticked) }
	}
	if interactive() && !a.Yes && !a.JSON {
		if accepted, err := list.Ask(); !accepted {
			notef("nothing was changed")
			return nil, nil, err
		}
	}
	if skills, left = switching.Split(choices, list.Ticked); len(skills) == 0 {
		notef("no skill was chosen, so nothing was changed")
	}
	return skills, left, nil
}

// savingOf says what the ticked choices save.
func savingOf(report *health.Health, choices []switching.Choice, ticked []bool) string {
	var skills []*health.SkillHealth
	for i, choice := range choices {
		if ticked[i] {
			skills = append(skills, choice.Switched...)
		}
	}
	var parts []string
	for _, saving := range switching.Savings(report, skills) {
		parts = append(parts, report.Coverage(saving.Agent).Title+", per request: "+saving.String()+".")
	}
	return strings.Join(parts, " ")
}

// previewSwitch counts the settings that change in a file, unless there are few or all is set.
func previewSwitch(p *style.Page, plan *engine.SwitchPlan, all bool) {
	const few = 3
	view.Switches(p, plan.Report, &plan.Preview, all)
	changes := slices.Clone(plan.Changes)
	for i, change := range changes {
		if n := len(change.Summary); n > few && !all {
			changes[i].Summary = []string{fmt.Sprintf("%s change; --all shows them", wording.Count(n, "setting"))}
		}
	}
	preview(p, changes)
}

// wholeCopies has one change for each copy that st makes or removes, in place of those of its files.
func wholeCopies(changes []edit.FileChange) []edit.FileChange {
	changes = slices.CompactFunc(slices.Clone(changes), func(a, b edit.FileChange) bool { return a.Copy != "" && a.Copy == b.Copy })
	for i, change := range changes {
		if change.Copy != "" {
			changes[i].Path, changes[i].Creates = change.Copy, false
		}
	}
	return changes
}
