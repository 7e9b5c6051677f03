package app

import (
	"example.com/st/app/engine"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type whyCmd struct {
	skillArg
	Prompt string `placeholder:"TEXT" help:"Also rank the skill for this prompt, and name the rival that wins."`
	pastPrompts
	scopeFlags
	output
}

func (*whyCmd) Help() string {
	return "It follows the skill through each agent, from the disk to the model's work, and shows where the chain breaks. " +
		"A path serves as well as a name.\n\nExample:\n\n  st why commit-style"
}

func (cmd *whyCmd) Run(c *console) error {
	if cmd.name() == "" {
		return engine.Usagef("name a skill, as in `st why commit-style`; `st scan` lists them")
	}
	why, err := c.Skills.Why(engine.Question{Scope: cmd.scope, Skill: cmd.name(), PastPrompts: cmd.Prompts}, cmd.Prompt)
	if err != nil {
		return err
	}
	return c.report(cmd.output, why, func(p *style.Page) { view.Why(p, why) })
}
