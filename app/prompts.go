package app

import (
	"strings"

	"example.com/st/app/engine"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type matchCmd struct {
	Prompt    []string `arg:"" help:"What you would ask the agent."`
	listFlags `kong:"set='limit=10',set='rows=best N skills'"`
}

func (*matchCmd) Help() string {
	return paragraphs(
		"It compares the prompt's words with each skill's, and calls no model, so an agent may choose otherwise.",
		matchOrFind,
		examples(`st match "draft the notes for this release"`),
	)
}

func (cmd *matchCmd) Run(c *console) error {
	prompt := strings.Join(cmd.Prompt, " ")
	if strings.TrimSpace(prompt) == "" {
		return engine.Usagef("the prompt is empty; give the words that you would say to the agent")
	}
	health, err := c.Scanner.Scan(cmd.scope)
	if err != nil {
		return err
	}
	ranking := c.Skills.Match(health, prompt)
	return c.report(cmd.output, ranking, func(p *style.Page) { view.Ranking(p, health, ranking, prompt, cmd.Limit) })
}

type missedCmd struct {
	skillArg
	listFlags `kong:"set='limit=20',set='rows=newest N prompts'"`
}

func (*missedCmd) Help() string {
	return paragraphs(
		"It compares the words of your past prompts with each skill's, and calls no model. It reads the prompts from the agents' logs, and "+
			"stores none. It covers all the logs that remain, unless --days is given.",
		examples("st missed release-notes"),
	)
}

func (cmd *missedCmd) Run(c *console) error {
	missed, err := c.Skills.Missed(cmd.scope, cmd.name())
	if err != nil {
		return err
	}
	return c.report(cmd.output, missed, func(p *style.Page) { view.Missed(p, missed, cmd.Limit) })
}
