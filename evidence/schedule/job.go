package schedule

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/st/evidence"
)

// Job is something that an agent, or a script that reports to st, runs on a schedule.
type Job struct {
	Agent string `cbor:"-" json:"agent"`
	ID    string `cbor:"1,keyasint" json:"id"`
	Name  string `cbor:"2,keyasint,omitempty" json:"name"`
	// Schedule is a cron expression, "every 24h" or "at" and a time; Zone is the expression's.
	Schedule string `cbor:"3,keyasint,omitempty" json:"schedule"`
	Zone     string `cbor:"4,keyasint,omitempty" json:"time_zone,omitzero"`
	Enabled  bool   `cbor:"5,keyasint,omitempty" json:"enabled"`
	// BuiltIn is set for a job that the agent made for itself, and Removed once it no longer lists the job.
	BuiltIn bool `cbor:"6,keyasint,omitempty" json:"built_in"`
	Removed bool `cbor:"7,keyasint,omitempty" json:"removed"`
	// Dir is the folder that it works in.
	Dir  string              `cbor:"8,keyasint,omitempty" json:"dir,omitzero"`
	Next evidence.UnixMillis `cbor:"9,keyasint,omitempty" json:"-"`
	// Latest is when its newest execution on record began.
	Latest evidence.UnixMillis `cbor:"10,keyasint,omitempty" json:"-"`
}

// update returns what to keep of a job that was known before. Its runs say less of a removed job than its entry did.
func (j Job) update(known Job) Job {
	if j.Removed {
		known.Agent, known.ID, known.Removed, known.Enabled, known.Next = j.Agent, j.ID, true, false, 0
		known.Name, known.Schedule, known.Dir = cmp.Or(known.Name, j.Name), cmp.Or(known.Schedule, j.Schedule), cmp.Or(known.Dir, j.Dir)
		j = known
	}
	j.Latest = known.Latest
	return j
}

// Compare orders two states of one job by which is the later.
func (j Job) Compare(other Job) int {
	return cmp.Or(cmp.Compare(j.Latest, other.Latest), compareFlags(j.Removed, other.Removed))
}

// Compare orders two states of one run: one that has ended is the later.
func (r JobExecution) Compare(other JobExecution) int {
	return compareFlags(r.Status != evidence.Running, other.Status != evidence.Running)
}

func compareFlags(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// JobExecution is one run of a job, as its agent records it.
type JobExecution struct {
	Job string `cbor:"1,keyasint"`
	// ID is unique among the job's runs. Two records of one run also share Started.
	ID       string              `cbor:"2,keyasint"`
	Status   evidence.Outcome    `cbor:"3,keyasint"`
	Started  evidence.UnixMillis `cbor:"4,keyasint"`
	Duration int64               `cbor:"5,keyasint,omitempty"`
	Session  string              `cbor:"6,keyasint,omitempty"`
	Manual   bool                `cbor:"7,keyasint,omitempty"`
	// Reason is the agent's one word for a failure, and ExitCode that of a job that is a command.
	Reason   string `cbor:"8,keyasint,omitempty"`
	ExitCode int    `cbor:"9,keyasint,omitempty"`
	// Error may quote a command's output, so it is shown while the agent has it, and never stored.
	Error string `cbor:"-"`
}

// JobHistory is one agent's jobs, and runs of them.
type JobHistory struct {
	Jobs       []Job
	Executions []JobExecution
}

// recheck is how far before the newest run on record an agent's runs are looked at again.
const recheck = time.Hour

// RecheckSince says from when an agent's runs may be missing from its known jobs.
func RecheckSince(known map[string]Job, now time.Time) time.Time {
	var latest evidence.UnixMillis
	for _, job := range known {
		latest = max(latest, job.Latest)
	}
	if latest == 0 {
		return time.Time{}
	}
	return evidence.Earlier(latest.Time(), now).Add(-recheck)
}

// Changed reduces the jobs of a fresh job history to those that differ from the known ones.
// If the job history is whole, a known job that it lacks has been removed.
func (t JobHistory) Changed(known map[string]Job, whole bool) JobHistory {
	all := maps.Clone(known)
	if whole {
		for id, job := range known {
			all[id] = Job{ID: id, Removed: true}.update(job)
		}
	}
	for _, job := range t.Jobs {
		all[job.ID] = job.update(known[job.ID])
	}
	for _, run := range t.Executions {
		job := all[run.Job]
		job.Latest = max(job.Latest, run.Started)
		all[run.Job] = job
	}
	maps.DeleteFunc(all, func(id string, job Job) bool { return job == known[id] })
	return JobHistory{Jobs: slices.Collect(maps.Values(all)), Executions: t.Executions}
}

// With adds to a job history what a fresher one has.
func (t JobHistory) With(fresh JobHistory) JobHistory {
	return JobHistory{
		Jobs:       evidence.MergeByKey(t.Jobs, fresh.Jobs, func(j Job) string { return j.ID }),
		Executions: evidence.MergeByKey(fresh.Executions, t.Executions, func(r JobExecution) [2]string { return [2]string{r.Job, r.ID} }),
	}
}
