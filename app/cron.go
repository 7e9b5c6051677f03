package app

import (
	"cmp"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/schedule"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type cronCmd struct {
	Job   string `arg:"" optional:"" help:"Only the job with this name or id."`
	Limit int    `default:"15" placeholder:"N" help:"Print the newest N runs, or all for 0 (default ${default}). JSON has all."`
	scope
	output
}

func (*cronCmd) Help() string {
	return "It covers all that is on record, unless --days is given.\n\nExample:\n\n  st cron daily-briefing --days 30"
}

func (cmd *cronCmd) Run(c *console) error {
	survey, err := c.survey(cmd.withLogs())
	if err != nil {
		return err
	}
	cron, err := c.cron(survey, cmd.since(survey.Window))
	if err == nil && cmd.Job != "" {
		err = cron.Named(cmd.Job)
	}
	if err != nil {
		return err
	}
	return c.report(cmd.output, cron, func(p *style.Page) { view.Cron(p, cron, cmd.Limit) })
}

// cron returns the jobs of a survey's agents and the self-reported ones, with their runs from since on.
func (c *console) cron(survey *scan.Survey, since time.Time) (*schedule.Cron, error) {
	reports, problems, err := c.selfReports(survey, since)
	if err != nil {
		return nil, err
	}
	rules, err := c.store.ForgetRules()
	if err != nil {
		return nil, err
	}
	histories := map[string]schedule.JobHistory{}
	var schedulers []string
	for _, agent := range c.agents {
		scheduler, ok := agent.(agents.Scheduler)
		if ok {
			schedulers = append(schedulers, agent.Title())
		}
		if !ok || survey.Agent(agent.Name()) == nil {
			continue
		}
		kept, err := c.store.JobHistory(agent.Name())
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

// archiveJobs keeps an agent's jobs and their new runs, which it soon forgets itself.
func (c *console) archiveJobs(agent agents.Agent) []evidence.Problem {
	scheduler, ok := agent.(agents.Scheduler)
	if !ok {
		return nil
	}
	known, jobsErr := c.store.Jobs(agent.Name())
	rules, err := c.store.ForgetRules()
	if err := cmp.Or(jobsErr, err); err != nil {
		return []evidence.Problem{unsaved(err)}
	}
	fresh, problems := scheduler.Jobs(schedule.RecheckSince(known, time.Now()))
	if err := c.store.KeepJobHistory(agent.Name(), rules.ScrubExecutions(fresh).Changed(known, len(problems) == 0)); err != nil {
		return append(slices.Clip(problems), unsaved(err))
	}
	return problems
}
