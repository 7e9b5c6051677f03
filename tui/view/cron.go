package view

import (
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/schedule"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// stripExecutions is how many runs a job's strip shows.
const stripExecutions = 14

// Cron draws each job's record, then the newest runs: all of them for limit 0.
func Cron(p *style.Page, cron *schedule.Cron, limit int) {
	if len(cron.Jobs) == 0 {
		p.Textf("No scheduled job is on record. st reads %s's, and takes reports of any other:", strings.Join(cron.Schedulers, "'s and "))
		p.Next("st exec --cron NAME -- COMMAND", "records a run")
		Problems(p, cron.Problems)
		return
	}
	p.Table(Jobs(cron.Jobs))
	JobRuns(p, cron, limit)
}

// JobRuns draws the jobs' newest runs: all of them for limit 0.
func JobRuns(p *style.Page, cron *schedule.Cron, limit int) {
	type jobRun struct {
		job string
		*schedule.ExecutionRow
	}
	var runs []jobRun
	troubled := 0
	for _, job := range cron.Jobs {
		for i := range job.Executions {
			runs = append(runs, jobRun{job.Name, &job.Executions[i]})
			if isTroubled(&job.Executions[i]) {
				troubled++
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b jobRun) int { return b.Started.Compare(a.Started) })
	total := len(runs)
	runs = First(runs, limit)
	table := &style.Table{Columns: []style.Column{
		{Title: "STARTED"}, {Title: "JOB", Min: 12}, {Title: "STATUS"}, {Title: "TIME", Right: true},
		{Title: "COST", Right: true, Drop: 1}, {Title: "SKILLS", Min: 12, Drop: 2}, {Title: "TROUBLE", Min: 20},
	}}
	for _, run := range runs {
		table.Add(style.Text(style.Stamp(run.Started)), style.Text(run.job), style.Outcome(run.Status), style.Text(Milliseconds(run.DurationMS)),
			style.Text(Dollars(run.CostUSD)), style.Dim(strings.Join(run.Skills, ", ")), trouble(run.ExecutionRow))
	}
	p.Gap()
	p.Table(table)
	p.Gap()
	shownOf(p, len(runs), total, "run", "of "+wording.Count(len(cron.Jobs), "job"))
	if troubled > 0 {
		p.Styledf(style.Warn, "! marks %s that the agent calls a success although a command failed.", wording.Count(troubled, "run"))
	}
	Problems(p, cron.Problems)
}

// Jobs has a row for each job, which ends in a strip of its latest outcomes, oldest first.
func Jobs(jobs []*schedule.JobRow) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "JOB", Min: 12}, {Title: "SCHEDULE", Min: 11}, {Title: "NEXT", Drop: 1}, {Title: "RUNS", Right: true},
		{Title: "SUCCESS", Right: true}, {Title: "MEAN", Right: true}, {Title: "HISTORY", Signs: style.Looks[string]{"✓": &style.Good, "✗": &style.Bad, "!": &style.Warn, "…": &style.Accent}},
	}}
	for _, job := range jobs {
		rate, next := style.Dim("-"), style.Dim("")
		if job.SuccessRate != nil {
			// Rounding must not hide a failure.
			rate = style.Textf("%d%%", job.Succeeded*100/(job.Succeeded+job.Failed))
		}
		switch {
		case job.Removed:
			next.Text = "removed"
		case job.Origin != "":
			next.Text = "on " + job.Origin
		case !job.Enabled:
			next.Text = "off"
		case !job.NextDue.IsZero():
			next.Text = style.Stamp(job.NextDue)
		}
		table.Add(style.Text(job.Name), style.Text(job.Schedule), next, Figure(len(job.Executions)), rate, style.Text(Milliseconds(job.MeanDurationMS)), strip(job.Executions))
	}
	return table
}

func isTroubled(run *schedule.ExecutionRow) bool {
	return run.Status == evidence.Success && run.FailedCommands > 0
}

// strip has a sign for each run.
func strip(runs []schedule.ExecutionRow) (cell style.Cell) {
	for _, run := range slices.Backward(First(runs, stripExecutions)) {
		sign := "·"
		switch {
		case isTroubled(&run):
			sign = "!"
		case run.Status == evidence.Success:
			sign = "✓"
		case run.Status == evidence.Failed || run.Status == evidence.Aborted:
			sign = "✗"
		case run.Status == evidence.Running:
			sign = "…"
		}
		cell.Text += sign
	}
	return cell
}

func trouble(run *schedule.ExecutionRow) style.Cell {
	n, programs := len(run.FailedPrograms), slices.Compact(slices.Sorted(slices.Values(run.FailedPrograms)))
	failed := onlyIf(n > 0, fmt.Sprintf("%s (%s)", wording.Count(n, "failed command"), strings.Join(programs, ", ")))
	return style.Cell{Text: joinWith("; ", failed, run.Error), Look: &style.Warn}
}
