package engine

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"syscall"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
)

// ParentVariable names, to a command that `st exec` runs, the trace that it runs under.
const ParentVariable = "ST_TRACE"

// NewReport starts a self-report that is made here and now.
func (a *Activity) NewReport() evidence.SelfReport {
	var id [8]byte
	_, _ = rand.Read(id[:]) // it never fails
	return evidence.SelfReport{
		ID: hex.EncodeToString(id[:]), Time: evidence.UnixMillisOf(time.Now()), Parent: a.Env.Getenv(ParentVariable),
		Caller: agents.Caller(a.Agents, a.Env), Dir: a.Dir, Project: a.Here().Project,
	}
}

// Record spools a report. Where a sandbox forbids that, it returns a marker: a line that
// carries the report once it is printed into the agent's log.
func (a *Activity) Record(report evidence.SelfReport) (marker string, err error) {
	refused := a.Store.SpoolReport(report)
	if refused == nil {
		return "", nil
	}
	if marker, err = logfile.Marker(report); err == nil {
		a.notef("cannot write to %s (%s). Under an agent, its log carries the report below to st, and there is no need to try again.",
			a.Store.Dir, disk.Problem("", refused).Message)
	}
	return marker, err
}

// selfReports drains the spool, and returns one report for each execution and memory change
// in the survey's scan.Scope. With since set it may leave out those made before.
func (a *Activity) selfReports(survey *scan.Survey, since time.Time) ([]*evidence.SelfReport, []evidence.Problem, error) {
	var problems []evidence.Problem
	if err := a.Store.DrainReports(); err != nil {
		problems = append(problems, evidence.Problem{Message: "the newest self-reports are left out until they can be saved: " + err.Error()})
	}
	stored, err := a.Store.Reports(since)
	if err != nil {
		return nil, nil, err
	}
	files, err := a.Store.ReportFiles()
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
		return a.selfReports(survey, time.Time{})
	}
	markAbandoned(reports, stored)
	return reports, problems, nil
}

// markAbandoned gives the status unknown to each report whose `st exec` is gone and never finished it.
// Stored has the endings too that lie after a report's --now.
func markAbandoned(reports []*evidence.SelfReport, stored []evidence.SelfReport) {
	for _, report := range reports {
		ends := func(r evidence.SelfReport) bool { return r.ID == report.ID && r.Status != evidence.Running }
		if report.Status == evidence.Running && report.Process > 0 && errors.Is(syscall.Kill(report.Process, 0), syscall.ESRCH) && !slices.ContainsFunc(stored, ends) {
			report.Status = evidence.Unknown
		}
	}
}
