package agents

import (
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/schedule"
)

// Scheduler is an agent that runs jobs on a schedule.
type Scheduler interface {
	// Jobs returns every job, and at least the runs that began or ended since the given
	// time or still go on. A job that only its runs name is Removed.
	Jobs(since time.Time) (schedule.JobHistory, []evidence.Problem)
}
