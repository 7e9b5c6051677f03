package engine

import (
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
)

// Activity says what happened: the runs of skills, sessions, scheduled jobs and changes to memory files.
type Activity struct {
	*Machine
	scanner *Scanner
}

// Of joins a scan's fires with the self-reports. With since set it knows only the runs from then on.
func (a *Activity) Of(report *health.Health, since time.Time) (*activity.Activity, error) {
	reports, problems, err := a.selfReports(report.Survey, activity.LookBackFrom(since))
	if err != nil {
		return nil, err
	}
	activity := activity.New(report.Survey, report, reports, since)
	activity.Problems = append(activity.Problems, problems...)
	return activity, nil
}

// Complete reads the steps of the sessions and subagents in trees, for their tools, tokens and durations.
func (a *Activity) Complete(activity *activity.Activity, trees []*activity.Trace) error {
	stepLogs, problems, err := a.scanner.StepLogs(activity.LogsOf(trees))
	if err != nil {
		return err
	}
	activity.Complete(trees, stepLogs)
	activity.Problems = append(activity.Problems, problems...)
	return nil
}

// load scans, and with recent set leaves out what came before the scope's first day.
func (a *Activity) load(s scan.Scope, recent bool) (*activity.Activity, error) {
	wanted := s.WithLogs()
	if recent {
		wanted = s.WithLogsSince(func(window evidence.Window) time.Time { return activity.LookBackFrom(s.FirstDay(window)) })
	}
	report, err := a.scanner.Scan(wanted)
	if err != nil {
		return nil, err
	}
	var since time.Time
	if recent {
		since = s.FirstDay(report.Window)
	}
	activity, err := a.Of(report, since)
	if err == nil && len(s.Agents) > 0 {
		activity.DropUnlogged()
	}
	return activity, err
}

// Today lists the runs of skills since the scope's first day.
func (a *Activity) Today(scope scan.Scope) (*activity.Today, error) {
	all, err := a.load(scope, true)
	if err != nil {
		return nil, err
	}
	return all.Today(scope.FirstDay(all.Window)), nil
}

// Detail sums up one skill's runs. It has the trees of the newest limit runs, or of all for 0.
func (a *Activity) Detail(scope scan.Scope, skill string, limit int) (*activity.SkillDetail, error) {
	all, err := a.load(scope, false)
	if err != nil {
		return nil, err
	}
	var from time.Time
	if scope.Days > 0 {
		from = scope.FirstDay(all.Window)
	}
	detail, err := all.Detail(skill, from)
	if err != nil {
		return nil, err
	}
	if limit > 0 {
		detail.Traces = detail.Traces[:min(limit, len(detail.Traces))]
	}
	err = a.Complete(all, detail.Traces)
	detail.Problems = all.Problems
	return detail, err
}

// Sessions finds the sessions with an id or a label, or else the recent ones. It returns the trees of the
// newest limit of them, or of all for 0, and how many it found.
func (a *Activity) Sessions(scope scan.Scope, id, label string, limit int) (trees *activity.SessionTrees, found int, err error) {
	all, err := a.load(scope, false)
	if err != nil {
		return nil, 0, err
	}
	var sessions []*activity.Trace
	switch {
	case id != "":
		sessions, err = all.Identified(id)
	case label != "":
		sessions, err = all.Labelled(label)
	default:
		sessions = all.Recent(scope.FirstDay(all.Window))
	}
	if found = len(sessions); limit > 0 {
		sessions = sessions[max(0, found-limit):]
	}
	if err == nil {
		err = a.Complete(all, sessions)
	}
	if err != nil {
		return nil, 0, err
	}
	return all.Trees(sessions), found, nil
}
