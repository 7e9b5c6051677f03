package app

import (
	"io"
	"os"

	"example.com/st/app/engine"
	"example.com/st/evidence/finding"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type prescribeCmd struct {
	skillArg
	Patch   bool `help:"Print the mechanical fixes as a diff, for patch -p1 or git apply."`
	All     bool `help:"Show every skill of a group, not only the first few."`
	Rewrite bool `help:"Ask your own agent for better descriptions, and show them as diffs. Makes up to 10 paid calls."`
	pastPrompts
	scopeFlags
	output
}

func (*prescribeCmd) Help() string {
	return "It edits nothing.\n\nExamples:\n\n  st prescribe\n  st prescribe commit-style --patch | patch -p1"
}

func (cmd *prescribeCmd) Run(c *console) error {
	prescriptions, err := c.Skills.Prescribe(engine.Question{Scope: cmd.scope, Skill: cmd.name(), PastPrompts: cmd.Prompts}, cmd.Rewrite)
	if err != nil {
		return err
	}
	if cmd.Patch && !cmd.JSON {
		return c.printPatch(prescriptions.Patch)
	}
	return c.report(cmd.output, prescriptions, func(p *style.Page) { view.Prescriptions(p, prescriptions, cmd.All) })
}

// printPatch prints a diff byte for byte, except on a terminal.
func (c *console) printPatch(patch finding.Patch) error {
	if patch.Text == "" {
		notef("no fix is mechanical; `st prescribe` lists the others")
		return nil
	}
	if isTerminal(os.Stdout) {
		return c.print(os.Stdout, func(p *style.Page) {
			view.Patch(p, patch.Text)
			p.Gap()
			p.Styledf(style.Faint, "To apply it, pipe this command into: %s", patch.Apply)
		})
	}
	if patch.Dir != c.Dir {
		notef("the paths start from %s; apply with: %s", patch.Dir, patch.Apply)
	}
	_, err := io.WriteString(os.Stdout, patch.Text)
	return err
}
