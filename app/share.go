package app

import (
	"cmp"

	"example.com/st/app/engine"
	"example.com/st/evidence/sharing"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type shareCmd struct {
	skillArg
	To     []string `placeholder:"AGENT" help:"Only these: ${hosts} (default: all found)."`
	Global bool     `help:"Link a project's skill for every project, not only its own."`
	consent
	output
}

func (*shareCmd) Help() string {
	return paragraphs(
		"It makes a link to the skill's folder, so one edit reaches every agent. It replaces nothing. Give the skill's name or its folder.",
		shareOrPublish,
		examples("st share release-notes --to AGENT"),
	)
}

func (cmd *shareCmd) Run(c *console) error {
	if cmd.name() == "" {
		return engine.Usagef("name the skill to share; `st scan` lists them")
	}
	plan, lint, err := c.Sharing.PlanShare(cmd.name(), cmd.To, cmd.Global)
	if err != nil {
		return err
	}
	links := plan.With(sharing.Linked)
	err = c.showThenApply(cmd.output, &plan.Applied, plan, func(p *style.Page) { view.Share(p, plan, lint, c.Dir) }, func() (bool, error) {
		if len(links) == 0 {
			return false, nil
		}
		if approved, err := cmd.approve("Make " + wording.Count(len(links), "link") + "?"); !approved {
			return false, err
		}
		if err := c.Sharing.Share(plan, func(path string) { notef("linked %s", c.shortPath(path)) }); err != nil {
			return false, err
		}
		notef("this holds from the next session; `st unshare %s` takes it back", wording.ShellQuote(plan.Skill))
		return true, nil
	})
	return cmp.Or[error](err, failedIf(len(plan.With(sharing.Refused)) > 0))
}

type unshareCmd struct {
	skillArg
	From []string `aliases:"to" placeholder:"AGENT" help:"Only the links of these agents."`
	consent
	output
}

func (*unshareCmd) Help() string {
	return paragraphs(
		"It removes links, and never a folder or a file.",
		examples("st unshare release-notes --from AGENT"),
	)
}

func (cmd *unshareCmd) Run(c *console) error {
	if cmd.name() == "" {
		return engine.Usagef("name the skill to unshare; `st scan` lists them")
	}
	plan, err := c.Sharing.PlanUnshare(cmd.name(), cmd.From)
	if err != nil {
		return err
	}
	links := plan.With(sharing.Unlinked)
	return c.showThenApply(cmd.output, &plan.Applied, plan.Plan, func(p *style.Page) { view.Unshare(p, plan.Plan) }, func() (bool, error) {
		if len(links) == 0 {
			return false, nil
		}
		if approved, err := cmd.approve("Remove " + wording.Count(len(links), "link") + "?"); !approved {
			return false, err
		}
		err := c.Sharing.Unshare(plan, func(path string) { notef("removed %s", c.shortPath(path)) })
		return err == nil, err
	})
}
