package app

import (
	"fmt"
	"os"
	"time"

	"example.com/st/agents/edit"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/scan"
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

// patternsIn mines all that a scope covers.
func (c *console) patternsIn(s scan.Scope) (*scan.Survey, *patterns.Report, error) {
	survey, health, err := c.judge(s.WithLogsSince(func(window evidence.Window) time.Time {
		if place := c.Place(s); s.Days == 0 { // the survey has reported any error in either
			settings, _ := c.ConfigAt(place)
			window.Days = settings.Patterns.LookbackDays
		}
		return window.Start()
	}))
	if err != nil {
		return nil, nil, err
	}
	report, err := c.patterns(survey, health, s)
	return survey, report, err
}

type listPatternsCmd struct {
	All   bool `help:"Also list those that you rejected, and those that a skill covers."`
	Limit int  `default:"10" placeholder:"N" help:"Print the best N, or all for 0 (default ${default}). JSON has all."`
	scopeFlags
	output
}

func (*listPatternsCmd) Help() string { return "Example:\n\n  st patterns list --all" }

func (cmd *listPatternsCmd) Run(c *console) error {
	_, report, err := c.patternsIn(cmd.scope)
	if err != nil {
		return err
	}
	shown := *report
	if !cmd.All {
		shown.Hidden = nil
	}
	return c.report(cmd.output, &shown, func(p *style.Page) { view.Patterns(p, report, cmd.All, cmd.Limit) })
}

// patternArg names a pattern, and where to look for it.
type patternArg struct {
	ID string `arg:"" help:"The pattern's id, or the start of it."`
	scopeFlags
}

func (a patternArg) find(c *console) (*scan.Survey, *patterns.Pattern, error) {
	survey, report, err := c.patternsIn(a.scope)
	if err != nil {
		return nil, nil, err
	}
	pattern, err := report.Find(a.ID)
	return survey, pattern, err
}

type showPatternCmd struct {
	patternArg
	Limit int `default:"20" placeholder:"N" help:"Print the newest N occurrences, or all for 0 (default ${default}). JSON has all."`
	output
}

func (*showPatternCmd) Help() string { return "Example:\n\n  st patterns show 3fa85f64" }

func (cmd *showPatternCmd) Run(c *console) error {
	survey, pattern, err := cmd.find(c)
	if err != nil {
		return err
	}
	detail := patterns.Detail{Pattern: pattern, Occurrences: pattern.Occurrences}
	return c.report(cmd.output, detail, func(p *style.Page) { view.PatternDetail(p, pattern, survey.Window.Now, cmd.Limit) })
}

type rejectPatternCmd struct {
	patternArg
}

func (*rejectPatternCmd) Help() string { return "Example:\n\n  st patterns reject 3fa85f64" }

func (cmd *rejectPatternCmd) Run(c *console) error {
	_, pattern, err := cmd.find(c)
	if err == nil {
		err = c.reject(pattern)
	}
	if err == nil {
		notef("%s will not be suggested again; `st patterns undo %[1]s` takes that back", pattern.ID)
	}
	return err
}

func (c *console) reject(pattern *patterns.Pattern) error {
	if err := pattern.Undecided(); err != nil {
		return err
	}
	return c.keepPatternRecord(pattern, pattern.Record(patterns.Rejected))
}

type undoPatternCmd struct {
	patternArg
	consent
}

func (*undoPatternCmd) Help() string {
	return "It removes an accepted pattern's skill only if that is still as it was written.\n\nExample:\n\n  st patterns undo 3fa85f64"
}

func (cmd *undoPatternCmd) Run(c *console) error {
	_, pattern, err := cmd.find(c)
	if err != nil {
		return err
	}
	changes, undo, err := c.planUndo(pattern)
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

// planUndo returns the files that taking back a decision changes, and the function that does it all.
func (c *console) planUndo(pattern *patterns.Pattern) (changes []edit.FileChange, undo func() error, err error) {
	marks, err := c.Store.PatternRecords()
	if err != nil {
		return nil, nil, err
	}
	if pattern.Status == patterns.Suggested || pattern.Status == patterns.Covered {
		return nil, nil, fmt.Errorf("%s was neither accepted nor rejected, so there is nothing to undo", pattern.ID)
	}
	if mark := marks[pattern.ID]; mark != nil && mark.Status == patterns.Accepted {
		file, err := skillfile.Read(mark.Path)
		if err != nil {
			return nil, nil, err
		} else if file.Version != mark.Version {
			return nil, nil, fmt.Errorf("%s has been edited, so st leaves it; delete it yourself, and the pattern is suggested again", mark.Path)
		}
		changes = append(changes, edit.RemoveWithFolder(mark.Path, file.Raw))
	}
	return changes, func() error {
		if err := edit.Apply(changes...); err != nil {
			return err
		}
		return c.Store.ChangePatternRecords(pattern.Undo)
	}, nil
}
