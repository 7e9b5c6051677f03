// Package schedule joins the agents' scheduled jobs with their logs and with self-reported runs.
package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
)

// Cron is the record of every scheduled job.
type Cron struct {
	evidence.Window
	Jobs     []*JobRow          `json:"jobs"`
	Problems []evidence.Problem `json:"problems"`
	// Schedulers are the titles of the agents whose jobs st can read, installed or not.
	Schedulers []string `json:"-"`
}

// JobRow is a job with its runs.
type JobRow struct {
	Job
	NextDue time.Time `json:"next_run"`
	// Origin is set for a job of another machine.
	Origin string `json:"origin,omitzero"`
	// Reported is set for a job known from self-reports.
	Reported  bool `json:"reported"`
	Succeeded int  `json:"succeeded"`
	Failed    int  `json:"failed"`
	// SuccessRate, from 0 to 1, and MeanDurationMS are over the runs that succeeded or failed; nil without any.
	SuccessRate    *float64 `json:"success_rate"`
	MeanDurationMS *int64   `json:"mean_duration_ms"`
	// Executions are newest first.
	Executions []ExecutionRow `json:"runs"`
}

// ExecutionRow is a run as reports show it.
type ExecutionRow struct {
	ID string `json:"id"`
	// Status is the agent's own: a turn that ended is a success, whatever its commands did.
	Status         evidence.Outcome `json:"status"`
	Started        time.Time        `json:"started"`
	DurationMS     *int64           `json:"duration_ms"`
	FailedCommands int              `json:"failed_commands"`
	FailedPrograms []string         `json:"failed_programs"`
	Error          string           `json:"error,omitzero"`
	Manual         bool             `json:"manual"`
	Session        string           `json:"session,omitzero"`
	Skills         []string         `json:"skills"`
	Tokens         evidence.Tokens  `json:"tokens"`
	CostUSD        *float64         `json:"cost_usd"`
}

// NewCron joins each agent's job history with its logs, and adds the self-reported runs.
// It covers the runs from since on. Jobs that an agent made for itself, that are off
// and that never ran are left out.
func NewCron(survey *scan.Survey, histories map[string]JobHistory, reports []*evidence.SelfReport, since time.Time) *Cron {
	c := &Cron{Window: survey.Window, Problems: slices.Clone(survey.Problems)}
	for _, data := range survey.Agents {
		if history, ok := histories[data.Agent]; ok {
			c.addAgent(survey, data, history)
			c.Problems = append(c.Problems, data.Problems...)
		}
	}
	c.addReports(reports)
	for _, job := range c.Jobs {
		job.Executions = slices.DeleteFunc(job.Executions, func(r ExecutionRow) bool { return r.Started.Before(since) || !c.HasHappened(r.Started) })
		job.count()
	}
	c.Jobs = slices.DeleteFunc(c.Jobs, func(j *JobRow) bool {
		return len(j.Executions) == 0 && (j.Removed || j.Reported || j.Origin != "" || j.BuiltIn && !j.Enabled)
	})
	slices.SortFunc(c.Jobs, func(a, b *JobRow) int { return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ID, b.ID)) })
	return c
}

func (c *Cron) addAgent(survey *scan.Survey, data *scan.AgentData, history JobHistory) {
	worked := map[string]*evidence.Log{}
	for _, log := range data.Logs {
		if known := worked[log.Session]; len(log.JobTurns) > 0 && (known == nil || evidence.OriginalFirst(log, known) < 0) {
			worked[log.Session] = log
		}
	}
	history = history.From(survey.Scope.Origin.Has).JoinCopies()
	records := map[string]*JobRow{}
	for _, job := range history.Jobs {
		job.Dir = survey.Moves.For("").Apply(job.Dir)
		if !survey.ProjectOnly || evidence.Within(job.Dir, survey.Project) {
			job.Agent, job.Name = data.Agent, cmp.Or(job.Name, job.ID)
			records[job.ID] = &JobRow{Job: job, NextDue: job.Next.Time(), Origin: evidence.OriginOf(job.ID)}
			c.Jobs = append(c.Jobs, records[job.ID])
		}
	}
	// An import gives a run a second record; one that has ended knows more than one that has not.
	runs := slices.Clone(history.Executions)
	slices.SortStableFunc(runs, func(a, b JobExecution) int {
		return cmp.Or(strings.Compare(a.Job, b.Job), cmp.Compare(a.Started, b.Started), b.Compare(a), len(b.Error)-len(a.Error))
	})
	for _, run := range slices.CompactFunc(runs, func(a, b JobExecution) bool { return a.Job == b.Job && a.Started == b.Started }) {
		if job := records[run.Job]; job != nil {
			job.Executions = append(job.Executions, describe(run, worked[run.Session]))
		}
	}
}

// describe adds what the run's log, which may be nil, shows of it.
func describe(r JobExecution, log *evidence.Log) ExecutionRow {
	run := ExecutionRow{ID: r.ID, Status: r.Status, Started: r.Started.Time(), Error: cmp.Or(r.Error, r.Reason), Manual: r.Manual, Session: r.Session}
	if r.Status != evidence.Running {
		run.DurationMS = &r.Duration
	}
	if r.ExitCode != 0 {
		run.FailedCommands, run.Error = 1, cmp.Or(run.Error, fmt.Sprintf("exit code %d", r.ExitCode))
	}
	if log == nil {
		return run
	}
	// A job may go on in one session run after run.
	const slack = time.Second
	during := func(t time.Time) bool {
		end := run.Started.Add(time.Duration(r.Duration)*time.Millisecond + slack)
		return len(log.JobTurns) == 1 || !t.Before(run.Started) && (r.Status == evidence.Running || !t.After(end))
	}
	for _, task := range log.JobTurns {
		if during(task.Time) {
			run.Tokens.Add(task.Spent)
			run.FailedPrograms = append(run.FailedPrograms, task.Failed...)
		}
	}
	for _, use := range slices.Concat(log.LostUses, log.Uses) {
		if use.Kind == evidence.Fire && during(use.Time) && !slices.Contains(run.Skills, use.Name) {
			run.Skills = append(run.Skills, use.Name)
		}
	}
	run.FailedCommands += len(run.FailedPrograms)
	if run.Tokens.CostUSD > 0 {
		run.CostUSD = new(run.Tokens.CostUSD)
	}
	return run
}

// addReports makes a job of each name that was reported.
func (c *Cron) addReports(reports []*evidence.SelfReport) {
	byName := map[string]*JobRow{}
	for _, report := range reports {
		if report.Subject != evidence.OfCron || c.recorded(report) {
			continue
		}
		job := byName[report.Name]
		if job == nil {
			job = &JobRow{Job: Job{ID: report.Name, Name: report.Name, Enabled: true}, Reported: true}
			byName[report.Name], c.Jobs = job, append(c.Jobs, job)
		}
		job.Schedule, job.Dir = cmp.Or(report.Schedule, job.Schedule), report.Dir
		job.Executions = append(job.Executions, ExecutionRow{
			ID: report.ID, Status: cmp.Or(report.Status, evidence.Unknown), Started: report.Started.Time(),
			DurationMS: report.DurationMS, Error: report.Text, CostUSD: report.CostUSD,
		})
	}
}

// recorded reports whether an agent's job of the same name was running when a report was made: the two are one run.
func (c *Cron) recorded(report *evidence.SelfReport) bool {
	at := report.Time.Time()
	return slices.ContainsFunc(c.Jobs, func(job *JobRow) bool {
		return !job.Reported && job.Name == report.Name && slices.ContainsFunc(job.Executions, func(r ExecutionRow) bool {
			return !at.Before(r.Started) && (r.DurationMS == nil || at.Sub(r.Started).Milliseconds() <= *r.DurationMS)
		})
	})
}

func (j *JobRow) count() {
	slices.Reverse(j.Executions)
	slices.SortStableFunc(j.Executions, func(a, b ExecutionRow) int { return b.Started.Compare(a.Started) })
	var total, timed int64
	for _, run := range j.Executions {
		switch run.Status {
		case evidence.Success:
			j.Succeeded++
		case evidence.Failed, evidence.Aborted:
			j.Failed++
		default:
			continue
		}
		if run.DurationMS != nil {
			total, timed = total+*run.DurationMS, timed+1
		}
	}
	if ended := j.Succeeded + j.Failed; ended > 0 {
		j.SuccessRate = new(float64(j.Succeeded) / float64(ended))
	}
	if timed > 0 {
		j.MeanDurationMS = new(total / timed)
	}
}

// Named keeps the jobs that have a name or an id.
func (c *Cron) Named(name string) error {
	var names []string
	for _, job := range c.Jobs {
		names = append(names, job.Name)
	}
	c.Jobs = slices.DeleteFunc(c.Jobs, func(j *JobRow) bool { return !evidence.SameName(j.Name, name) && j.ID != name })
	if len(c.Jobs) == 0 {
		return wording.UnknownName("job", name, names, "`st cron` lists them")
	}
	return nil
}
