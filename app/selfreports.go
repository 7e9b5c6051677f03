package app

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"example.com/st/agents/clawtrace"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
)

// selfReports drains the spool, and returns one report for each execution and memory change
// in the survey's scope. With since set it may leave out those made before.
func (c *console) selfReports(survey *scan.Survey, since time.Time) ([]*evidence.SelfReport, []evidence.Problem, error) {
	var problems []evidence.Problem
	if err := c.store.DrainReports(); err != nil {
		problems = append(problems, evidence.Problem{Message: "the newest self-reports are left out until they can be saved: " + err.Error()})
	}
	stored, err := c.store.Reports(since)
	if err != nil {
		return nil, nil, err
	}
	files, err := c.store.ReportFiles()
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

// keepClawTrace reads ClawTrace's new and changed files, in every known project, into the store.
func (c *console) keepClawTrace(survey *scan.Survey) (problems []evidence.Problem) {
	roots := map[string]bool{survey.Project: true}
	for _, dir := range c.projects.Locate(survey.Dir).Ancestors() {
		roots[dir] = true
	}
	for _, data := range survey.Agents {
		for _, place := range data.Places {
			roots[place.Dir], roots[place.Project] = true, true
		}
		// An OpenClaw workspace is the folder above its skills.
		for _, root := range data.Roots {
			roots[filepath.Dir(root.Path)] = true
		}
	}
	var sources []logfile.Source
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		found, faults := clawtrace.Files(root)
		sources, problems = append(sources, found...), append(problems, faults...)
	}
	if len(sources) == 0 {
		return problems
	}
	kept, err := c.store.ReportFiles()
	changed := map[string]*activity.ReportFile{}
	for _, source := range sources {
		old := kept[source.Key]
		if old != nil && old.Size == source.Size && old.Modified == source.Modified {
			continue
		}
		if file, err := clawtrace.Read(source, c.projects); err == nil {
			file.KeepMissing(old)
			changed[source.Key] = file
		} else if !skillfile.Absent(err) {
			problems = append(problems, disk.Problem(source.Key, err))
		}
	}
	if err == nil && len(changed) > 0 {
		err = c.store.KeepReportFiles(changed)
	}
	if err != nil {
		problems = append(problems, evidence.Problem{Message: "ClawTrace's newest records are left out until they can be saved: " + err.Error()})
	}
	return problems
}
