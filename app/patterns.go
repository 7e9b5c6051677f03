package app

import (
	"os"

	"example.com/st/evidence/patterns"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type patternsCmd struct {
	List   listPatternsCmd  `cmd:"" default:"withargs" help:"List the patterns. This is the default."`
	Show   showPatternCmd   `cmd:"" help:"List the times that a pattern occurred."`
	Accept acceptPatternCmd `cmd:"" help:"Turn a pattern into a skill."`
	Reject rejectPatternCmd `cmd:"" help:"Never suggest a pattern again."`
	Undo   undoPatternCmd   `cmd:"" help:"Take back an accept or a reject."`
}

func (*patternsCmd) Help() string {
	return paragraphs(
		"A pattern is a series of steps that recurs in your sessions of the last 90 days, or of --days. Each command below has its own "+
			"help, such as st help patterns list.",
		examples("st patterns", "st patterns accept 3fa85f64 --edit"),
	)
}

type listPatternsCmd struct {
	All       bool `help:"Also list patterns that you rejected, or that a skill already covers."`
	listFlags `kong:"set='limit=10',set='rows=best N'"`
}

func (*listPatternsCmd) Help() string { return examples("st patterns list --all") }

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
	ID string `arg:"" help:"The pattern's id, or its first letters."`
}

type showPatternCmd struct {
	patternArg
	listFlags `kong:"set='limit=20',set='rows=newest N occurrences'"`
}

func (*showPatternCmd) Help() string { return examples("st patterns show 3fa85f64") }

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

func (*rejectPatternCmd) Help() string { return examples("st patterns reject 3fa85f64") }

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
	return paragraphs(
		"It removes the skill that accept wrote, unless you have edited it since.",
		examples("st patterns undo 3fa85f64"),
	)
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
