package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"example.com/st/agents/catalogue"
	"example.com/st/agents/skillfile"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/sharing"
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
	return "It lints the skill, refuses one that holds a secret or a home path, shows what it would send, and commits it " +
		"as skills/NAME/ with your git. It uses the network.\n\nExample:\n\n  st publish release-notes --to git@example.com:team/skills.git"
}

func (cmd *publishCmd) Run(c *console) error {
	if cmd.name() == "" || cmd.To == "" {
		return engine.Usagef("name a skill, and a repository with --to")
	}
	skill, file, err := cmd.skill(c)
	if err != nil {
		return err
	}
	lint := c.lintElsewhere(skill, c.Agents)
	p := &sharing.Publication{Skill: sharing.FolderName(file.Document()), Folder: realFolder(skill), Branch: cmd.Branch, Findings: lint.Findings}
	draft, err := catalogue.NewDraft(p, catalogue.Locate(cmd.To, c.Dir, c.Env.Home))
	if err != nil {
		return err
	}
	defer draft.Close()
	ctx := context.Background()
	if err := draft.Pack(ctx, filepath.Dir(skill.Path), c.Env.Home); err != nil {
		return err
	}
	if !lint.Passed || len(p.Objections) > 0 {
		err := c.report(cmd.output, p, func(page *style.Page) { view.Objections(page, p, lint, c.Dir) })
		return errors.Join(err, errors.New("nothing was sent; mend what is listed, and publish again"))
	}
	if err := draft.Stage(ctx); err != nil {
		return err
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

func (cmd *publishCmd) skill(c *console) (*evidence.Skill, *skillfile.File, error) {
	hosts, _ := c.hostsAround(nil) // no name can be wrong
	survey, err := c.surveyHosts(hosts, "")
	if err != nil {
		return nil, nil, err
	}
	skill, err := c.oneSkill(survey, cmd.name())
	if err == nil {
		err = sharing.Portable(skill)
	}
	if err != nil {
		return nil, nil, err
	}
	file, err := skillfile.Read(skill.Path)
	return skill, file, err
}
