package schedule

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/scan"
)

func minute(n int) evidence.UnixMillis { return evidence.UnixMillis(60_000 * n) }

func execution(started int, status evidence.Outcome) JobExecution {
	return JobExecution{Job: "j", Started: minute(started), Status: status, Duration: 60_000, Session: "s"}
}

func cronOf(history JobHistory, logs []*evidence.Log, reports ...*evidence.SelfReport) *Cron {
	survey := &scan.Survey{Agents: []*scan.AgentData{{Inventory: evidence.Inventory{Agent: "a"}, Logs: logs}}}
	return NewCron(survey, map[string]JobHistory{"a": history}, reports, minute(10).Time())
}

func TestJobsAndTheirCounts(t *testing.T) {
	job := Job{ID: "j", Enabled: true}
	report := func(at int) []*evidence.SelfReport {
		return []*evidence.SelfReport{{Subject: evidence.OfCron, Name: "j", Time: minute(at), Started: minute(at), Status: evidence.Failed}}
	}
	for name, c := range map[string]struct {
		job        Job
		executions []JobExecution
		reports    []*evidence.SelfReport
		// want has each job's runs, successes and failures.
		want string
	}{
		"aborted fails, skipped is neither": {job, []JobExecution{execution(20, evidence.Success), execution(30, evidence.Aborted), execution(40, "skipped")}, nil, "3 1 1;"},
		"an ended record beats an open one": {job, []JobExecution{execution(20, evidence.Running), execution(20, evidence.Success)}, nil, "1 1 0;"},
		"before since":                      {job, []JobExecution{execution(5, evidence.Success)}, nil, "0 0 0;"},
		"removed, with no run":              {Job{ID: "j", Removed: true}, nil, nil, ""},
		"built in and off":                  {Job{ID: "j", BuiltIn: true}, nil, nil, ""},
		"the user's and off":                {Job{ID: "j"}, nil, nil, "0 0 0;"},
		"reported during a run":             {job, []JobExecution{execution(20, evidence.Success)}, report(21), "1 1 0;"},
		"reported after it":                 {job, []JobExecution{execution(20, evidence.Success)}, report(22), "1 1 0;1 0 1;"},
	} {
		got := ""
		for _, row := range cronOf(JobHistory{[]Job{c.job}, c.executions}, nil, c.reports...).Jobs {
			got += fmt.Sprintf("%d %d %d;", len(row.Executions), row.Succeeded, row.Failed)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRunsInOneSessionGetTheirOwnTurns(t *testing.T) {
	log := &evidence.Log{
		Session:  "s",
		JobTurns: []evidence.JobTurn{{Time: minute(20).Time(), Failed: []string{"curl"}}, {Time: minute(30).Time()}},
		Uses:     []evidence.Use{{Kind: evidence.Fire, Name: "notes", Time: minute(30).Time()}},
	}
	history := JobHistory{[]Job{{ID: "j"}}, []JobExecution{execution(20, evidence.Success), execution(30, evidence.Success)}}
	var got string
	for _, run := range cronOf(history, []*evidence.Log{log}).Jobs[0].Executions {
		got += fmt.Sprint(run.Skills, run.FailedPrograms, run.FailedCommands, ";")
	}
	if want := "[notes] [] 0;[] [curl] 1;"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChanged(t *testing.T) {
	known := Job{ID: "j", Name: "daily", Enabled: true, Next: minute(99), Latest: minute(20)}
	listed := Job{ID: "j", Name: "daily", Enabled: true, Next: minute(99)}
	for name, c := range map[string]struct {
		fresh JobHistory
		whole bool
		want  []Job
	}{
		"the same":                 {JobHistory{Jobs: []Job{listed}}, true, nil},
		"missing from a part":      {JobHistory{}, false, nil},
		"missing from a whole one": {JobHistory{}, true, []Job{{ID: "j", Name: "daily", Removed: true, Latest: minute(20)}}},
		"a newer run": {JobHistory{[]Job{listed}, []JobExecution{execution(30, evidence.Success)}}, true,
			[]Job{{ID: "j", Name: "daily", Enabled: true, Next: minute(99), Latest: minute(30)}}},
	} {
		if got := c.fresh.Changed(map[string]Job{"j": known}, c.whole).Jobs; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestRecheckSince(t *testing.T) {
	// The last case is a run that a wrong clock put in the future.
	for latest, want := range map[int]time.Time{0: {}, 100: minute(40).Time(), 900: minute(140).Time()} {
		if got := RecheckSince(map[string]Job{"j": {Latest: minute(latest)}}, minute(200).Time()); !got.Equal(want) {
			t.Errorf("after a run in minute %d: got %v, want %v", latest, got, want)
		}
	}
}
