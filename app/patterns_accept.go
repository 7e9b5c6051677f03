package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"example.com/st/agents/edit"
	"example.com/st/agents/skillfile"
	"example.com/st/app/engine"
	"example.com/st/evidence/patterns"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type acceptPatternCmd struct {
	patternArg
	scopeFlags
	Name        string `placeholder:"NAME" help:"The skill's name."`
	Description string `placeholder:"TEXT" help:"What the skill does, and when to use it."`
	Edit        bool   `help:"Open the draft in your editor first."`
	Polish      bool   `help:"Have your agent improve the wording. This is a paid call."`
	User        bool   `help:"Install the skill for all your projects, even if the pattern occurs in only one."`
	consent
}

func (*acceptPatternCmd) Help() string {
	return paragraphs(
		"The skill's steps are the commands in your logs, with secrets removed and placeholders for what varies.",
		examples("st patterns accept 3fa85f64 --name ship-it --dry-run"),
	)
}

func (cmd *acceptPatternCmd) Run(c *console) error {
	if err := patterns.CheckName(cmp.Or(cmd.Name, "any")); err != nil {
		return engine.Usagef("--name: %w", err)
	}
	if err := patterns.CheckDescription(cmp.Or(cmd.Description, "any")); err != nil {
		return engine.Usagef("--description: %w", err)
	}
	pattern, survey, err := c.Patterns.Find(cmd.scope, cmd.ID)
	if err != nil {
		return err
	}
	draft, err := c.Patterns.Draft(survey, pattern, cmd.User)
	if err != nil {
		return err
	}
	draft.Skill.Name = cmp.Or(cmd.Name, draft.Skill.Name)
	if _, err := draft.Plan(draft.Skill.Text()); err != nil && !cmd.Edit {
		return err // before anything is paid for
	}
	if cmd.Polish {
		if err := c.Patterns.Polish(draft); err != nil {
			return err
		}
	}
	draft.Skill.Description = cmp.Or(cmd.Description, draft.Skill.Description)
	if !cmd.Edit {
		return cmd.write(c, draft, draft.Skill.Text())
	}
	text, copied, err := editDraft(draft.Skill.Text())
	if err == nil {
		err = cmd.write(c, draft, text)
	}
	if err != nil && copied != "" {
		return fmt.Errorf("%w\nYour draft is kept in %s", err, copied)
	}
	_ = os.Remove(copied) // the system clears its temporary files anyway
	return err
}

// write goes ahead off a terminal: to ask for a new file by name is consent enough.
func (cmd *acceptPatternCmd) write(c *console, draft *engine.Draft, text string) error {
	change, err := draft.Plan(text)
	if err != nil {
		return err
	}
	if err := c.print(os.Stdout, func(p *style.Page) { previewDraft(p, draft, change) }); err != nil {
		return err
	}
	cmd.Yes = cmd.Yes || !interactive()
	if approved, err := cmd.approve("Write this skill?"); !approved {
		return err
	}
	if err := c.Patterns.Accept(draft.Pattern, change); err != nil {
		return err
	}
	c.sayWritten([]edit.FileChange{change})
	notef("%s lists it from its next session on; `st patterns undo %s` takes it back", draft.AgentTitle(), draft.Pattern.ID)
	return nil
}

func previewDraft(p *style.Page, draft *engine.Draft, change edit.FileChange) {
	preview(p, []edit.FileChange{change})
	view.DraftBasis(p, draft.Read)
}

// editDraft has the user edit a copy of the text, and returns the result and the copy's path.
func editDraft(text string) (edited, path string, err error) {
	file, err := os.CreateTemp("", "SKILL-*.md")
	if err != nil {
		return "", "", err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", "", err
	}
	session := editor(file.Name())
	session.Stdin, session.Stdout, session.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := session.Run(); err != nil {
		return "", file.Name(), fmt.Errorf("the editor failed, so nothing was written; check $VISUAL and $EDITOR: %w", err)
	}
	saved, err := skillfile.Read(file.Name())
	if err != nil {
		return "", file.Name(), err
	}
	return saved.Text, file.Name(), nil
}

// editor opens a file in the user's editor. As in git, the variable is a shell command.
func editor(path string) *exec.Cmd {
	return exec.Command("/bin/sh", "-c", cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")+` "$1"`, "editor", path)
}
