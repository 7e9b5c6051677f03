package app

import (
	"maps"
	"slices"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
)

// selfReports drains the spool, and returns one report for each execution and memory change
// in the survey's scan.Scope. With since set it may leave out those made before.
func (c *console) selfReports(survey *scan.Survey, since time.Time) ([]*evidence.SelfReport, []evidence.Problem, error) {
	var problems []evidence.Problem
	if err := c.Store.DrainReports(); err != nil {
		problems = append(problems, evidence.Problem{Message: "the newest self-reports are left out until they can be saved: " + err.Error()})
	}
	stored, err := c.Store.Reports(since)
	if err != nil {
		return nil, nil, err
	}
	files, err := c.Store.ReportFiles()
	if err != nil {
		return nil, nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		stored = append(stored, files[path].Reports...)
		if n := files[path].BadLines; n > 0 && disk.Exists(path) && (!survey.ProjectOnly || evidence.Within(path, survey.Project)) {
			problems = append(problems, evidence.Problem{Path: path, Message: wording.Count(n, "bad line") + "; the others were read"})
		}
	}
	reports := activity.SelfReports(survey, stored)
	// A report with no name finishes one that began earlier.
	if !since.IsZero() && slices.ContainsFunc(reports, func(r *evidence.SelfReport) bool { return r.Name == "" }) {
		return c.selfReports(survey, time.Time{})
	}
	markAbandoned(reports, stored)
	return reports, problems, nil
}
