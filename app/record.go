package app

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"example.com/st/app/engine"
	"example.com/st/evidence"
)

// reportFlags are the flags that `st record` and `st exec` share.
type reportFlags struct {
	Skill    string `xor:"subject" placeholder:"NAME" help:"The skill that ran."`
	Cron     string `xor:"subject" placeholder:"NAME" help:"The scheduled job that ran."`
	Schedule string `placeholder:"EXPR" help:"The job's schedule."`
	Session  string `placeholder:"LABEL" help:"A label that groups runs, for st session --label."`
	Parent   string `placeholder:"ID" help:"The trace that this one runs under (default: that of the enclosing st exec)."`
}

func (f reportFlags) report(c *console) (evidence.SelfReport, error) {
	report := c.Activity.NewReport()
	report.Schedule, report.Label, report.Parent = f.Schedule, f.Session, cmp.Or(strings.TrimSpace(f.Parent), report.Parent)
	switch {
	case f.Cron != "":
		report.Subject, report.Name = evidence.OfCron, f.Cron
	case f.Schedule != "":
		return report, engine.Usagef("--schedule goes with --cron NAME")
	case f.Skill != "":
		report.Subject, report.Name = evidence.OfSkill, f.Skill
	}
	return report, nil
}

type recordCmd struct {
	Name string `arg:"" optional:"" name:"skill" help:"The skill that ran, if not given with --skill."`
	reportFlags
	Status   string   `placeholder:"STATUS" help:"How it went: success, failed or running."`
	ID       string   `placeholder:"ID" help:"Finish the running trace that has this id."`
	Duration *float64 `placeholder:"MS" help:"How long it took, in milliseconds."`
	Cost     *float64 `placeholder:"USD" help:"What it cost, in dollars."`
	Error    string   `placeholder:"TEXT" help:"What went wrong."`
	Tool     []string `sep:"none" placeholder:"NAME=COUNT" help:"Calls of one tool. Repeat it for more."`

	Memory      string `xor:"subject" placeholder:"FILE" help:"Record a change to this memory file."`
	By          string `placeholder:"NAME" help:"Who changed the memory file."`
	Added       int    `placeholder:"N" help:"Lines added to it."`
	Removed     int    `placeholder:"N" help:"Lines removed from it."`
	Description string `placeholder:"TEXT" help:"What the change was."`
}

func (*recordCmd) Help() string {
	return paragraphs(
		"It is for work that no agent's log shows. Each report is a trace, which st today, st detail and st cron then list. It prints the "+
			"trace's id and nothing else.",
		recordOrExec,
		examples("id=$(st record --skill release-notes --status running)", "st record --id $id --status success --tool git=3"),
	)
}

func (cmd *recordCmd) Run(c *console) error {
	if cmd.Name != "" && cmp.Or(cmd.Skill, cmd.Cron, cmd.Memory) != "" {
		return engine.Usagef("unexpected argument %q; put a text of several words in quotes", cmd.Name)
	}
	cmd.Skill = cmp.Or(cmd.Skill, cmd.Name)
	report, err := cmd.report(c)
	if err != nil {
		return err
	}
	if id := strings.TrimSpace(cmd.ID); id != "" {
		// A run keeps the parent that it started under, wherever it is finished from.
		report.ID, report.Parent = id, strings.TrimSpace(cmd.Parent)
	}
	if cmd.Memory != "" {
		err = cmd.describeChange(&report)
	} else {
		err = cmd.describeExecution(&report)
	}
	if err = cmp.Or(err, report.Validate()); err != nil {
		return engine.Usagef("%w", err)
	}
	if err := c.keepReport(report); err != nil {
		return err
	}
	_, err = fmt.Println(report.ID)
	return err
}

func (cmd *recordCmd) describeChange(report *evidence.SelfReport) error {
	if cmd.Duration != nil || cmd.Cost != nil || cmd.Error != "" || len(cmd.Tool) > 0 {
		return engine.Usagef("--duration, --cost, --error and --tool describe a run, not a --memory change")
	}
	report.Subject, report.Name, report.By = evidence.OfMemory, cmd.Memory, cmd.By
	report.Added, report.Removed, report.Text = cmd.Added, cmd.Removed, cmd.Description
	return nil
}

func (cmd *recordCmd) describeExecution(report *evidence.SelfReport) error {
	switch {
	case report.Subject == "" && strings.TrimSpace(cmd.ID) == "":
		return engine.Usagef("say what to record: --skill NAME, --cron NAME, --memory FILE, or the --id of a running trace")
	case cmd.By != "" || cmd.Added != 0 || cmd.Removed != 0 || cmd.Description != "":
		return engine.Usagef("--by, --added, --removed and --description go with --memory FILE")
	}
	report.Status, report.Text, report.CostUSD = evidence.Outcome(cmd.Status), cmd.Error, cmd.Cost
	if cmd.Duration != nil {
		report.DurationMS = new(int64(-1)) // for Validate to refuse what no integer holds
		if *cmd.Duration >= 0 && *cmd.Duration < 1<<62 {
			*report.DurationMS = int64(*cmd.Duration)
		}
	}
	for _, pair := range cmd.Tool {
		tool, count := pair, 1
		if i := strings.LastIndexByte(pair, '='); i >= 0 {
			var err error
			if count, err = strconv.Atoi(pair[i+1:]); err != nil {
				return engine.Usagef("--tool %q is not NAME=COUNT, such as web_search=3", pair)
			}
			tool = pair[:i]
		}
		report.Tools = evidence.CountTool(report.Tools, strings.ToValidUTF8(tool, "\uFFFD"), count)
	}
	return nil
}

func (c *console) keepReport(report evidence.SelfReport) error {
	marker, err := c.Activity.Record(report)
	if marker != "" && err == nil {
		_, err = fmt.Fprintln(os.Stderr, marker)
	}
	return err
}
