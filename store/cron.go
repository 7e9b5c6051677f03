package store

import (
	"example.com/st/evidence"
	"example.com/st/evidence/schedule"
)

// Keys start with the agent's name and a slash. A run's has its job's id before its own.
const (
	jobs          table[schedule.Job]          = "jobs"
	jobExecutions table[schedule.JobExecution] = "job-runs"
)

func executionKey(agent string, run *schedule.JobExecution) string {
	return agent + "/" + run.Job + "/" + run.ID
}

// Jobs returns an agent's jobs on this machine, by id.
func (s *Store) Jobs(agent string) (map[string]schedule.Job, error) {
	all := map[string]schedule.Job{}
	return all, s.view(func(tx *transaction) {
		for _, job := range jobs.each(tx, agent+"/") {
			if evidence.OriginOf(job.ID) == "" {
				all[job.ID] = *job
			}
		}
	})
}

// JobHistory returns all that is on record of an agent's jobs.
func (s *Store) JobHistory(agent string) (all schedule.JobHistory, err error) {
	err = s.view(func(tx *transaction) {
		for _, job := range jobs.each(tx, agent+"/") {
			all.Jobs = append(all.Jobs, *job)
		}
		for _, run := range jobExecutions.each(tx, agent+"/") {
			all.Executions = append(all.Executions, *run)
		}
	})
	return all, err
}

// KeepJobHistory stores the given jobs, and the runs that are new or have changed. With neither it writes nothing.
func (s *Store) KeepJobHistory(agent string, fresh schedule.JobHistory) error {
	changed := map[string]*schedule.JobExecution{}
	err := s.view(func(tx *transaction) {
		for _, run := range fresh.Executions {
			run.Error = ""
			if key := executionKey(agent, &run); jobExecutions.value(tx, key) != run {
				changed[key] = &run
			}
		}
	})
	if err != nil || len(changed)+len(fresh.Jobs) == 0 {
		return err
	}
	return s.update(func(tx *transaction) {
		for _, job := range fresh.Jobs {
			jobs.put(tx, agent+"/"+job.ID, &job)
		}
		jobExecutions.putAll(tx, changed)
	})
}
