package app

import (
	"strings"

	"example.com/st/app/engine"
	"example.com/st/evidence/triggers"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type matchCmd struct {
	Prompt []string `arg:"" help:"What you would ask the agent."`
	Limit  int      `default:"10" placeholder:"N" help:"Print the best N skills, or all for 0 (default ${default}). JSON has all."`
	scopeFlags
	output
}

func (*matchCmd) Help() string {
	return "It compares words, offline, and calls no model.\n\nExample:\n\n  st match \"draft the notes for this release\""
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
	ranking := triggers.RankInstalled(health, engine.ReadBodies(health.Skills), prompt)
	return c.report(cmd.output, ranking, func(p *style.Page) { view.Ranking(p, health, ranking, prompt, cmd.Limit) })
}
