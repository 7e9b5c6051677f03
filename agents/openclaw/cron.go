package openclaw

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/sqlite"
	"example.com/st/evidence"
	"example.com/st/evidence/schedule"
	"example.com/st/evidence/secret"
)

// jobReader gathers jobs and runs from both eras.
type jobReader struct {
	*Agent
	agents     []configuredAgent
	since      time.Time
	jobs       map[string]schedule.Job
	executions []schedule.JobExecution
	problems   []evidence.Problem
}

// Jobs implements agents.Scheduler.
func (a *Agent) Jobs(since time.Time) (schedule.JobHistory, []evidence.Problem) {
	t := &jobReader{Agent: a, agents: a.workspaces(), since: since, jobs: map[string]schedule.Job{}}
	// The files of early releases come first, so that the database has the last word.
	t.readFiles()
	t.readDatabase()
	jobs := slices.SortedFunc(maps.Values(t.jobs), func(x, y schedule.Job) int { return strings.Compare(x.ID, y.ID) })
	return schedule.JobHistory{Jobs: jobs, Executions: t.executions}, t.problems
}

func (t *jobReader) addProblem(path string, err error) {
	if err != nil && !skillfile.Absent(err) && len(t.problems) == 0 {
		t.problems = append(t.problems, disk.Problem(path, err))
	}
}

func (t *jobReader) readDatabase() {
	from := func(q sqlite.Query) []sqlite.Row {
		rows, err := t.databases.Rows(t.stateDB(), q)
		t.addProblem(t.stateDB(), err)
		return rows
	}
	since := []any{int64(evidence.UnixMillisOf(t.since))}
	for _, r := range from(sqlite.Query{Table: "cron_jobs", Columns: []string{"job_json", "state_json"}}) {
		t.addJob(gjson.Parse(r[0].Text), gjson.Parse(r[1].Text), false)
	}
	// The releases between files and tasks had a table of the same lines.
	for _, r := range from(sqlite.Query{Table: "cron_run_logs", Columns: []string{"entry_json"}, Rest: "WHERE ts >= ?", Args: since}) {
		t.addLine(r[0].Text)
	}
	for _, r := range from(sqlite.Query{
		Table: "task_runs", Columns: []string{"task_id", "source_id", "label", "agent_id", "status", "created_at", "started_at", "ended_at", "error", "detail_json"},
		Rest: "WHERE runtime = 'cron' AND (ended_at IS NULL OR ended_at >= ?)", Args: since,
	}) {
		detail := gjson.Parse(r[9].Text)
		run := executionOf(detail)
		run.ID, run.Job, run.Error = r[0].Text, r[1].Text, cmp.Or(run.Error, r[8].Text)
		run.Started = cmp.Or(run.Started, evidence.UnixMillis(cmp.Or(r[6].Number, r[5].Number)))
		run.Status = cmp.Or(run.Status, executionStatus(r[4].Text), evidence.Running)
		if !detail.Get("durationMs").Exists() && r[7].Number > 0 {
			run.Duration = max(0, r[7].Number-int64(run.Started))
		}
		t.addExecution(run, detail, r[2].Text, r[3].Text)
	}
}

func (t *jobReader) readFiles() {
	dir := filepath.Join(t.state, "cron")
	// An import renames what it has read. A job that is left only there has been removed since.
	for _, name := range []string{"jobs.json.migrated", "jobs.json"} {
		text, err := disk.ReadFile(filepath.Join(dir, name))
		t.addProblem(filepath.Join(dir, name), err)
		for _, job := range gjson.Get(text, "jobs").ForEach {
			t.addJob(job, job.Get("state"), name != "jobs.json")
		}
	}
	files, problems := logfile.FindFiles(filepath.Join(dir, "runs"), func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, ".migrated"), ".jsonl") }, nil)
	t.problems = append(t.problems, problems...)
	for _, source := range files {
		if time.Unix(0, source.Modified).Before(t.since) {
			continue
		}
		file, err := os.Open(source.Key)
		if err == nil {
			bad := 0
			_, err = jsonl.Scan(file, nil, func(line string, _ error) {
				if !t.addLine(strings.Clone(line)) {
					bad++
				}
			})
			_ = file.Close()
			if bad > 0 {
				t.problems = append(t.problems, evidence.Problem{Path: source.Key, Message: fmt.Sprintf("%d of its lines, which are not JSON", bad)})
			}
		}
		t.addProblem(source.Key, err)
	}
}

func (t *jobReader) workspace(agent string) string {
	return t.agents[max(0, slices.IndexFunc(t.agents, func(p configuredAgent) bool { return p.id == agent }))].workspace
}

func (t *jobReader) addJob(job, state gjson.Result, removed bool) {
	j := schedule.Job{
		ID: job.Get("id").Str, Name: secret.Mask(job.Get("name").Str), Schedule: scheduleOf(job.Get("schedule")), Zone: job.Get("schedule.tz").Str,
		Enabled: job.Get("enabled").Type != gjson.False && !removed, BuiltIn: job.Get("declarationKey").Str != "", Removed: removed,
		Dir: t.workspace(job.Get("agentId").Str),
	}
	if j.Enabled {
		j.Next = evidence.UnixMillis(state.Get("nextRunAtMs").Int())
	}
	if j.ID != "" {
		t.jobs[j.ID] = j
	}
}

func scheduleOf(schedule gjson.Result) string {
	switch kind := schedule.Get("kind").Str; kind {
	case "every":
		every := (time.Duration(schedule.Get("everyMs").Int()) * time.Millisecond).String()
		return "every " + strings.Replace(strings.Replace(every, "m0s", "m", 1), "h0m", "h", 1)
	case "at":
		return once(cmp.Or(jsonl.Time(schedule.Get("at")), jsonl.Time(schedule.Get("atMs"))))
	default:
		return cmp.Or(schedule.Get("expr").Str, kind)
	}
}

func once(at time.Time) string {
	if at.IsZero() {
		return "at"
	}
	return "at " + at.Format(time.RFC3339)
}

// addLine takes a line of a run log, and reports whether it is JSON.
func (t *jobReader) addLine(line string) bool {
	if !jsonl.Valid(line) {
		return false
	}
	if entry := gjson.Parse(line); entry.Get("action").Str == "finished" {
		run := executionOf(entry)
		run.Started = cmp.Or(run.Started, evidence.UnixMillis(entry.Get("ts").Int()-run.Duration))
		run.ID, run.Job, run.Status = strconv.FormatInt(int64(run.Started), 10), entry.Get("jobId").Str, cmp.Or(run.Status, evidence.Unknown)
		t.addExecution(run, entry, "", "")
	}
	return true
}

// executionOf reads what a run log's line and a task's detail have in common.
func executionOf(detail gjson.Result) schedule.JobExecution {
	return schedule.JobExecution{
		Status: executionStatus(detail.Get("status").Str), Started: evidence.UnixMillis(detail.Get("runAtMs").Int()), Duration: detail.Get("durationMs").Int(),
		Session: detail.Get("sessionId").Str, Manual: strings.HasPrefix(detail.Get("runId").Str, "manual:"),
		Reason: detail.Get("errorReason").Str, Error: detail.Get("error").Str,
		ExitCode: exitCodeOf(detail),
	}
}

// exitCodeOf is that of a job that is a command. A turn's commands are in its transcript.
func exitCodeOf(detail gjson.Result) int {
	if detail.Get("sessionId").Str != "" {
		return 0
	}
	return int(detail.Get("diagnostics.entries.#(exitCode>0).exitCode").Int())
}

func executionStatus(status string) evidence.Outcome {
	switch outcome := outcomeOf(status); {
	case status == "skipped":
		return evidence.Skipped
	case outcome == evidence.Aborted:
		return evidence.Failed
	default:
		return outcome
	}
}

// addExecution also makes up the job, if the run is all that is left of it.
func (t *jobReader) addExecution(run schedule.JobExecution, detail gjson.Result, name, agent string) {
	if run.Job == "" || run.Started == 0 {
		return
	}
	t.executions = append(t.executions, run)
	if job, known := t.jobs[run.Job]; !known || job.Name == "" {
		job = schedule.Job{ID: run.Job, Name: secret.Mask(name), Removed: true, Dir: t.workspace(agent)}
		// A job for one occasion deletes itself, and its run has no later one to name.
		if next := evidence.UnixMillis(detail.Get("nextRunAtMs").Int()); next > 0 && next <= run.Started {
			job.Schedule = once(next.Time())
		}
		t.jobs[run.Job] = job
	}
}
