package schedule

import (
	"slices"
	"strings"

	"example.com/st/evidence"
)

// From keeps the jobs whose ids pass a test, with their runs.
func (t JobHistory) From(has func(id string) bool) JobHistory {
	return JobHistory{
		Jobs:       slices.DeleteFunc(slices.Clone(t.Jobs), func(job Job) bool { return !has(job.ID) }),
		Executions: slices.DeleteFunc(slices.Clone(t.Executions), func(run JobExecution) bool { return !has(run.Job) }),
	}
}

// JoinCopies makes one job of those that several machines have read: they have one id there, and share a run.
func (t JobHistory) JoinCopies() JobHistory {
	type identity struct {
		job     string
		started evidence.UnixMillis
	}
	runs := slices.Clone(t.Executions)
	slices.SortStableFunc(runs, func(a, b JobExecution) int {
		return strings.Compare(evidence.OriginOf(a.Job), evidence.OriginOf(b.Job))
	})
	first, joined := map[identity]string{}, map[string]string{}
	for _, run := range runs {
		key := identity{evidence.Transfer{Origin: evidence.OriginOf(run.Job)}.Name(run.Job), run.Started}
		if job, met := first[key]; !met {
			first[key] = run.Job
		} else if evidence.OriginOf(job) != evidence.OriginOf(run.Job) && joined[run.Job] == "" {
			joined[run.Job] = job
		}
	}
	for i := range runs {
		for joined[runs[i].Job] != "" {
			runs[i].Job = joined[runs[i].Job]
		}
	}
	return JobHistory{Jobs: slices.DeleteFunc(slices.Clone(t.Jobs), func(job Job) bool { return joined[job.ID] != "" }), Executions: runs}
}
