package app

import (
	"example.com/st/evidence/diagnosis"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type budgetCmd struct {
	All bool `help:"List every skill, not only the largest."`
	scopeFlags
	output
}

func (*budgetCmd) Help() string {
	return "It is about a session started in the current folder.\n\nExample:\n\n  st budget --agent claude"
}

func (cmd *budgetCmd) Run(c *console) error {
	survey, health, err := c.judge(cmd.scope)
	if err != nil {
		return err
	}
	budgets := (&diagnosis.Case{Survey: survey, Health: health}).Budgets()
	return c.report(cmd.output, budgets, func(p *style.Page) { view.Budgets(p, budgets, cmd.All) })
}
