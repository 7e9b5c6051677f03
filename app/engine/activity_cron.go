package engine

import (
	"time"

	"example.com/st/agents"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/schedule"
)

// Jobs is Cron for a scope, and for one job if that is named.
func (a *Activity) Jobs(scope scan.Scope, job string) (*schedule.Cron, error) {
	survey, err := a.scanner.Survey(scope.WithLogs())
	if err != nil {
		return nil, err
	}
	cron, err := a.Cron(survey, scope.Since(survey.Window))
	if err == nil && job != "" {
		err = cron.Named(job)
	}
	return cron, err
}

// Cron returns the jobs of a survey's agents and the self-reported ones, with their runs from since on.
func (a *Activity) Cron(survey *scan.Survey, since time.Time) (*schedule.Cron, error) {
	reports, problems, err := a.selfReports(survey, since)
	if err != nil {
		return nil, err
	}
	rules, err := a.Store.ForgetRules()
	if err != nil {
		return nil, err
	}
	histories := map[string]schedule.JobHistory{}
	var schedulers []string
	for _, agent := range a.Agents {
		scheduler, ok := agent.(agents.Scheduler)
		if ok {
			schedulers = append(schedulers, agent.Title())
		}
		if !ok || survey.Agent(agent.Name()) == nil {
			continue
		}
		kept, err := a.Store.JobHistory(agent.Name())
		if err != nil {
			return nil, err
		}
		// The agent's own records have the errors, and stand in for a store that cannot be written.
		fresh, _ := scheduler.Jobs(since) // the survey has the problems
		histories[agent.Name()] = kept.With(rules.ScrubExecutions(fresh))
	}
	cron := schedule.NewCron(survey, histories, reports, since)
	cron.Problems, cron.Schedulers = append(cron.Problems, problems...), schedulers
	return cron, nil
}
