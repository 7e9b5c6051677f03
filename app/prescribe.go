package app

import (
	"io"
	"os"

	"example.com/st/app/engine"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type prescribeCmd struct {
	skillArg
	Apply   bool `xor:"mode" help:"Make the fixes that st can make by itself, and switch off unused skills. It shows them first."`
	Undo    bool `xor:"mode" help:"Take back what --apply has done."`
	Patch   bool `xor:"mode" help:"Print the fixes to skill files as a diff, for patch -p1 or git apply."`
	All     bool `help:"Show every skill of a group, not only the first few."`
	Rewrite bool `help:"Ask your own agent for better descriptions, and show them as diffs. Makes up to 10 paid calls."`
	pastPrompts
	scopeFlags
	consent
	output
}

func (*prescribeCmd) Help() string {
	return paragraphs(
		"It suggests one action for each skill that needs one, the most important first. It changes no file unless you give --apply or "+
			"--undo.",
		whyOrLint,
		examples("st prescribe", "st prescribe --apply", "st prescribe commit-style --patch | patch -p1"),
	)
}

func (cmd *prescribeCmd) Run(c *console) error {
	switch {
	case cmd.Rewrite && (cmd.Apply || cmd.Undo):
		return engine.Usagef("a model's descriptions are yours to read first, so --rewrite goes with --patch and not with --apply or --undo")
	case (cmd.Yes || cmd.DryRun) && !cmd.Apply && !cmd.Undo:
		return engine.Usagef("--yes and --dry-run go with --apply or --undo")
	case cmd.Undo && cmd.name() != "":
		return engine.Usagef("--undo takes back all that --apply has done; `st on %s` switches one skill on", wording.ShellQuote(cmd.name()))
	case cmd.Undo:
		return cmd.undo(c)
	}
	prescriptions, err := c.Skills.Prescribe(engine.Question{Scope: cmd.scope, Skill: cmd.name(), PastPrompts: cmd.Prompts}, cmd.Rewrite)
	if err != nil {
		return err
	}
	if cmd.Apply {
		return cmd.apply(c, prescriptions)
	}
	if cmd.Patch && !cmd.JSON {
		return c.printPatch(prescriptions.Patch)
	}
	return c.report(cmd.output, prescriptions, func(p *style.Page) { view.Prescriptions(p, prescriptions, cmd.name(), cmd.All) })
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
