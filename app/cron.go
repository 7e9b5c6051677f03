package app

import (
	"time"

	"example.com/st/agents"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/schedule"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type cronCmd struct {
	Job   string `arg:"" optional:"" help:"Only the job with this name or id."`
	Limit int    `default:"15" placeholder:"N" help:"Print the newest N runs, or all for 0 (default ${default}). JSON has all."`
	scopeFlags
	output
}

func (*cronCmd) Help() string {
	return "It covers all that is on record, unless --days is given.\n\nExample:\n\n  st cron daily-briefing --days 30"
}

func (cmd *cronCmd) Run(c *console) error {
	survey, err := c.Scanner.Survey(cmd.scope.WithLogs())
	if err != nil {
		return err
	}
	cron, err := c.cron(survey, cmd.scope.Since(survey.Window))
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
	rules, err := c.Store.ForgetRules()
	if err != nil {
		return nil, err
	}
	histories := map[string]schedule.JobHistory{}
	var schedulers []string
	for _, agent := range c.Agents {
		scheduler, ok := agent.(agents.Scheduler)
		if ok {
			schedulers = append(schedulers, agent.Title())
		}
		if !ok || survey.Agent(agent.Name()) == nil {
			continue
		}
		kept, err := c.Store.JobHistory(agent.Name())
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
