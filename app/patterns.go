package app

import (
	"os"

	"example.com/st/evidence/patterns"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type patternsCmd struct {
	List   listPatternsCmd  `cmd:"" default:"withargs" help:"List the workflows that recur. This is the default."`
	Show   showPatternCmd   `cmd:"" help:"List the occurrences of one."`
	Accept acceptPatternCmd `cmd:"" help:"Write one as a skill."`
	Reject rejectPatternCmd `cmd:"" help:"Never suggest one again."`
	Undo   undoPatternCmd   `cmd:"" help:"Take back an accept or a reject."`
}

func (*patternsCmd) Help() string {
	return "It looks back 90 days, or --days; `st patterns list --help` has the flags.\n\nExamples:\n\n  st patterns\n  st patterns accept 3fa85f64 --edit"
}

type listPatternsCmd struct {
	All       bool `help:"Also list those that you rejected, and those that a skill covers."`
	listFlags `kong:"set='limit=10',set='rows=best N'"`
}

func (*listPatternsCmd) Help() string { return "Example:\n\n  st patterns list --all" }

func (cmd *listPatternsCmd) Run(c *console) error {
	report, _, err := c.Patterns.In(cmd.scope)
	if err != nil {
		return err
	}
	shown := *report
	if !cmd.All {
		shown.Hidden = nil
	}
	return c.report(cmd.output, &shown, func(p *style.Page) { view.Patterns(p, report, cmd.All, cmd.Limit) })
}

// patternArg names a pattern.
type patternArg struct {
	ID string `arg:"" help:"The pattern's id, or the start of it."`
}

type showPatternCmd struct {
	patternArg
	listFlags `kong:"set='limit=20',set='rows=newest N occurrences'"`
}

func (*showPatternCmd) Help() string { return "Example:\n\n  st patterns show 3fa85f64" }

func (cmd *showPatternCmd) Run(c *console) error {
	pattern, survey, err := c.Patterns.Find(cmd.scope, cmd.ID)
	if err != nil {
		return err
	}
	detail := patterns.Detail{Pattern: pattern, Occurrences: pattern.Occurrences}
	return c.report(cmd.output, detail, func(p *style.Page) { view.PatternDetail(p, pattern, survey.Window.Now, cmd.Limit) })
}

type rejectPatternCmd struct {
	patternArg
	scopeFlags
}

func (*rejectPatternCmd) Help() string { return "Example:\n\n  st patterns reject 3fa85f64" }

func (cmd *rejectPatternCmd) Run(c *console) error {
	pattern, _, err := c.Patterns.Find(cmd.scope, cmd.ID)
	if err == nil {
		err = c.Patterns.Reject(pattern)
	}
	if err == nil {
		notef("%s will not be suggested again; `st patterns undo %[1]s` takes that back", pattern.ID)
	}
	return err
}

type undoPatternCmd struct {
	patternArg
	scopeFlags
	consent
}

func (*undoPatternCmd) Help() string {
	return "It removes an accepted pattern's skill only if that is still as it was written.\n\nExample:\n\n  st patterns undo 3fa85f64"
}

func (cmd *undoPatternCmd) Run(c *console) error {
	pattern, _, err := c.Patterns.Find(cmd.scope, cmd.ID)
	if err != nil {
		return err
	}
	changes, undo, err := c.Patterns.PlanUndo(pattern)
	if err != nil {
		return err
	}
	if err := c.print(os.Stdout, func(p *style.Page) { preview(p, changes) }); err != nil {
		return err
	}
	cmd.Yes = cmd.Yes || len(changes) == 0
	if approved, err := cmd.approve("Remove this skill?"); !approved {
		return err
	}
	if err = undo(); err == nil {
		c.sayWritten(changes)
		notef("%s is a suggestion again", pattern.ID)
	}
	return err
}
