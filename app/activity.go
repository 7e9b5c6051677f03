package app

import (
	"time"

	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// activity joins a survey's fires with the self-reports. With since set it knows only the runs from then on.
func (c *console) activity(survey *scan.Survey, health *health.Health, since time.Time) (*activity.Activity, error) {
	reports, problems, err := c.selfReports(survey, activity.LookBackFrom(since))
	if err != nil {
		return nil, err
	}
	activity := activity.New(survey, health, reports, since)
	activity.Problems = append(activity.Problems, problems...)
	return activity, nil
}

// completeTrees reads the steps of the sessions and subagents in trees, for their tools, tokens and durations.
func (c *console) completeTrees(activity *activity.Activity, trees []*activity.Trace) error {
	stepLogs, problems, err := c.Scanner.StepLogs(activity.LogsOf(trees))
	if err != nil {
		return err
	}
	activity.Complete(trees, stepLogs)
	activity.Problems = append(activity.Problems, problems...)
	return nil
}

// activityIn takes a survey, and with recent set leaves out what came before the scope's first day.
func (c *console) activityIn(s scan.Scope, recent bool) (*activity.Activity, error) {
	wanted := s.WithLogs()
	if recent {
		wanted = s.WithLogsSince(func(window evidence.Window) time.Time { return activity.LookBackFrom(s.FirstDay(window)) })
	}
	survey, health, err := c.judge(wanted)
	if err != nil {
		return nil, err
	}
	var since time.Time
	if recent {
		since = s.FirstDay(survey.Window)
	}
	activity, err := c.activity(survey, health, since)
	if err == nil && len(s.Agents) > 0 {
		activity.DropUnlogged()
	}
	return activity, err
}

type todayCmd struct {
	Limit int `default:"50" placeholder:"N" help:"Print the newest N runs, or all for 0 (default ${default}). JSON has all."`
	scopeFlags
	output
}

func (*todayCmd) Help() string {
	return "It covers the time since local midnight; --days N goes back N calendar days.\n\nExample:\n\n  st today --days 7"
}

func (cmd *todayCmd) Run(c *console) error {
	activity, err := c.activityIn(cmd.scope, true)
	if err != nil {
		return err
	}
	today := activity.Today(cmd.scope.FirstDay(activity.Window))
	return c.report(cmd.output, today, func(p *style.Page) { view.Today(p, today, cmd.Limit) })
}

type detailCmd struct {
	skillArg
	Last  bool `help:"Only the latest run."`
	Limit int  `default:"10" placeholder:"N" help:"Print the newest N runs, or all for 0 (default ${default}). JSON has all."`
	scopeFlags
	output
}

func (*detailCmd) Help() string {
	return "It covers all that is on record, unless --days is given.\n\nExample:\n\n  st detail release-notes --last"
}

func (cmd *detailCmd) Run(c *console) error {
	if cmd.name() == "" {
		return engine.Usagef("name a skill: st detail SKILL")
	}
	activity, err := c.activityIn(cmd.scope, false)
	if err != nil {
		return err
	}
	var from time.Time
	if cmd.Days != nil {
		from = cmd.scope.FirstDay(activity.Window)
	}
	detail, err := activity.Detail(cmd.name(), from)
	if err != nil {
		return err
	}
	if cmd.Last {
		detail.Traces = view.First(detail.Traces, 1)
	} else if !cmd.JSON {
		detail.Traces = view.First(detail.Traces, cmd.Limit)
	}
	if err := c.completeTrees(activity, detail.Traces); err != nil {
		return err
	}
	detail.Problems = activity.Problems
	return c.report(cmd.output, detail, func(p *style.Page) { view.SkillDetail(p, detail) })
}

type sessionCmd struct {
	ID    string `arg:"" optional:"" help:"The id of a session, a subagent or a trace, or the start of one."`
	Label string `placeholder:"NAME" help:"The sessions with this label: an agent's session key, or what st record got as --session."`
	Limit int    `default:"10" placeholder:"N" help:"Print the newest N sessions, or all for 0 (default ${default}). JSON has all."`
	scopeFlags
	output
}

func (*sessionCmd) Help() string {
	return "With no id or label it shows today's sessions, or those of --days, or else the last one.\n\nExample:\n\n  st session 5f3a9c1e"
}

func (cmd *sessionCmd) Run(c *console) error {
	if cmd.ID != "" && cmd.Label != "" {
		return engine.Usagef("give an id or --label, not both")
	}
	history, err := c.activityIn(cmd.scope, false)
	if err != nil {
		return err
	}
	var sessions []*activity.Trace
	switch {
	case cmd.ID != "":
		sessions, err = history.Identified(cmd.ID)
	case cmd.Label != "":
		sessions, err = history.Labelled(cmd.Label)
	default:
		sessions = history.Recent(cmd.scope.FirstDay(history.Window))
	}
	if err != nil {
		return err
	}
	found := len(sessions)
	if !cmd.JSON {
		sessions = view.Last(sessions, cmd.Limit)
	}
	if err := c.completeTrees(history, sessions); err != nil {
		return err
	}
	trees := history.Trees(sessions)
	return c.report(cmd.output, trees, func(p *style.Page) { view.SessionTrees(p, trees, found) })
}
