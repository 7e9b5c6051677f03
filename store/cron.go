package store

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// Keys start with the agent's name and a slash. A run's has its job's id before its own.
const (
	jobs    Table[evidence.Job]    = "jobs"
	jobRuns Table[evidence.JobRun] = "job-runs"
)

func runKey(agent string, run *evidence.JobRun) string { return agent + "/" + run.Job + "/" + run.ID }

// Jobs returns an agent's jobs by id.
func (s *Store) Jobs(agent string) (map[string]evidence.Job, error) {
	all := map[string]evidence.Job{}
	return all, s.View(func(tx *Tx) error {
		return jobs.Each(tx, agent+"/", func(_ string, job *evidence.Job) { all[job.ID] = *job })
	})
}

// Timetable returns all that is on record of an agent's jobs.
func (s *Store) Timetable(agent string) (all evidence.Timetable, err error) {
	err = s.View(func(tx *Tx) error {
		if err := jobs.Each(tx, agent+"/", func(_ string, job *evidence.Job) { all.Jobs = append(all.Jobs, *job) }); err != nil {
			return err
		}
		return jobRuns.Each(tx, agent+"/", func(_ string, run *evidence.JobRun) { all.Runs = append(all.Runs, *run) })
	})
	return all, err
}

// KeepTimetable stores the given jobs, and the runs that are new or have changed. With neither it writes nothing.
func (s *Store) KeepTimetable(agent string, fresh evidence.Timetable) error {
	var changed []evidence.JobRun
	if len(fresh.Runs) > 0 {
		err := s.View(func(tx *Tx) error {
			for _, run := range fresh.Runs {
				known, err := jobRuns.Get(tx, runKey(agent, &run))
				if err != nil {
					return err
				}
				run.Error = ""
				if known == nil || *known != run {
					changed = append(changed, run)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(changed)+len(fresh.Jobs) == 0 {
		return nil
	}
	// bbolt is slow to take many keys out of order.
	slices.SortFunc(changed, func(a, b evidence.JobRun) int {
		return cmp.Or(strings.Compare(a.Job, b.Job), strings.Compare(a.ID, b.ID))
	})
	return s.Update(func(tx *Tx) error {
		for _, job := range fresh.Jobs {
			if err := jobs.Put(tx, agent+"/"+job.ID, &job); err != nil {
				return err
			}
		}
		for _, run := range changed {
			if err := jobRuns.Put(tx, runKey(agent, &run), &run); err != nil {
				return err
			}
		}
		return nil
	})
}
