package app

import (
	"errors"
	"strings"

	"example.com/st/tui/style"
)

type installCmd struct {
	ObserveTools *bool `negatable:"" help:"Also run the hook after every tool call. A later install keeps the choice."`
	agentFlag
	consent
}

func (*installCmd) Help() string {
	return paragraphs(
		"Agents delete their old logs. This adds a hook to each agent's settings, which saves the history of your skills before that "+
			"happens. It also adds an MCP server, which offers the model nothing except during st run. st uninstall takes both out again.",
		examples("st install --dry-run"),
	)
}

func (cmd *installCmd) Run(c *console) error {
	_, err := c.register(cmd.Agent, true, cmd.ObserveTools, cmd.consent)
	return err
}

type uninstallCmd struct {
	agentFlag
	consent
}

func (*uninstallCmd) Help() string {
	return paragraphs(
		"Your saved history stays, and skills that st off switched off stay off.",
		examples("st uninstall --agent AGENT"),
	)
}

func (cmd *uninstallCmd) Run(c *console) error {
	_, err := c.register(cmd.Agent, false, nil, cmd.consent)
	return err
}

// register brings st into the agents' settings, or out of them. To ask for that by
// name is consent enough, so off a terminal it goes ahead.
func (c *console) register(names []string, present bool, tools *bool, k consent) (wrote bool, err error) {
	picked, err := c.PresentAgents(names)
	if err != nil {
		return false, err
	}
	if len(picked) == 0 {
		notef("no coding agent was found, so there is nothing to change; --agent names one")
		return false, nil
	}
	plan, settled, err := c.Settings.PlanInstall(picked, present, tools)
	if err != nil {
		return false, err
	}
	state, question := "already registered", "Register st?"
	if !present {
		state, question = "not registered", "Remove these entries?"
	}
	k.Yes = k.Yes || !interactive()
	wrote, err = c.change(k, question, plan, func(p *style.Page) {
		if len(settled) > 0 {
			p.Textf("st is %s with %s.", state, strings.Join(settled, ", "))
		}
		preview(p, plan.Changes)
	})
	if wrote && present {
		notef("new sessions will use this; `st doctor` checks it, and `st uninstall` takes it back")
	}
	return wrote, errors.Join(append(plan.Refused, err)...)
}
