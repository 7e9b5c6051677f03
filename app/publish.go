package app

import (
	"context"
	"errors"
	"os"

	"example.com/st/app/engine"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type publishCmd struct {
	skillArg
	To     string `required:"" placeholder:"GIT_URL" help:"The repository: anything that git can push to."`
	Branch string `placeholder:"NAME" help:"Push to this branch, new or not (default: a new one, named after the skill)."`
	consent
	output
}

func (*publishCmd) Help() string {
	return paragraphs(
		"It lints the skill, and refuses one that holds a secret or a path in your home folder. It then shows what it would send, commits "+
			"that as skills/NAME/, and pushes it with your git.",
		shareOrPublish,
		examples("st publish release-notes --to git@example.com:team/skills.git"),
	)
}

func (cmd *publishCmd) Run(c *console) error {
	if cmd.name() == "" || cmd.To == "" {
		return engine.Usagef("name a skill, and a repository with --to")
	}
	ctx := context.Background()
	draft, err := c.Sharing.PreparePublish(ctx, cmd.name(), cmd.To, cmd.Branch)
	if err != nil {
		return err
	}
	defer draft.Close()
	p, lint := draft.Result, draft.Lint
	if draft.Refused() {
		err := c.report(cmd.output, p, func(page *style.Page) { view.Objections(page, p, lint, c.Dir) })
		return errors.Join(err, errors.New("nothing was sent; mend what is listed, and publish again"))
	}
	err = c.showThenApply(cmd.output, &p.Pushed, p, func(page *style.Page) { view.Publication(page, p, lint, c.Dir) }, func() (bool, error) {
		if p.Changes() == 0 {
			return false, nil
		}
		if approved, err := cmd.approve("Push this to " + p.URL + "?"); !approved {
			return false, err
		}
		err := draft.Push(ctx)
		return err == nil, err
	})
	if err != nil || cmd.JSON || !p.Pushed && p.Changes() > 0 {
		return err
	}
	return c.print(os.Stdout, func(page *style.Page) { view.Published(page, p) })
}
