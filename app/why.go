package app

import (
	"example.com/st/app/engine"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type whyCmd struct {
	skillArg
	Prompt string `placeholder:"TEXT" help:"Also say whether another skill matches this prompt better."`
	pastPrompts
	scopeFlags
	output
}

func (*whyCmd) Help() string {
	return paragraphs(
		"For each agent it checks, in order, that the skill's file is found, that it loads, that the model is told of it, and that the "+
			"model picks it. It shows the first step that fails. Give the skill's name or its path.",
		whyOrLint,
		examples("st why commit-style", "st why commit-style --prompt 'commit this change'"),
	)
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
