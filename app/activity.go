package app

import (
	"time"

	"example.com/st/app/config"
	"example.com/st/app/engine"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type todayCmd struct {
	listFlags `kong:"set='limit=50',set='rows=newest N fires'"`
}

func (*todayCmd) Help() string {
	return paragraphs(
		"It covers the time since midnight. With --days N it covers N calendar days.",
		examples("st today --days 7"),
	)
}

func (cmd *todayCmd) Run(c *console) error {
	today, err := c.Activity.Today(cmd.scope)
	if err != nil {
		return err
	}
	return c.report(cmd.output, today, func(p *style.Page) { view.Today(p, today, cmd.Limit) })
}

type detailCmd struct {
	skillArg
	Last      bool `help:"Only the latest fire."`
	listFlags `kong:"set='limit=10',set='rows=newest N fires'"`
}

func (*detailCmd) Help() string {
	return paragraphs(
		coversAll,
		historyOrDetail,
		examples("st detail release-notes", "st detail release-notes --last"),
	)
}

func (cmd *detailCmd) Run(c *console) error {
	if cmd.name() == "" {
		return engine.Usagef("name a skill: st detail SKILL")
	}
	limit := cmd.limit()
	if cmd.Last {
		limit = 1
	}
	detail, err := c.Activity.Detail(cmd.scope, cmd.name(), limit)
	if err != nil {
		return err
	}
	return c.report(cmd.output, detail, func(p *style.Page) { view.SkillDetail(p, detail) })
}

type sessionCmd struct {
	ID        string `arg:"" optional:"" help:"The id of a session, a subagent or a trace, or its first letters."`
	Label     string `placeholder:"NAME" help:"Show the sessions with this label: an agent's own session key, or one given to st record --session."`
	listFlags `kong:"set='limit=10',set='rows=newest N sessions'"`
}

func (*sessionCmd) Help() string {
	return paragraphs(
		"With no id or label it shows today's sessions, or those of --days. If there are none, it shows the latest.",
		showOrSession,
		examples("st session", "st session 5f3a9c1e"),
	)
}

func (cmd *sessionCmd) Run(c *console) error {
	if cmd.ID != "" && cmd.Label != "" {
		return engine.Usagef("give an id or --label, not both")
	}
	trees, found, err := c.Activity.Sessions(cmd.scope, cmd.ID, cmd.Label, cmd.limit())
	if err != nil {
		return err
	}
	return c.report(cmd.output, trees, func(p *style.Page) { view.SessionTrees(p, trees, found) })
}

type cronCmd struct {
	Job       string `arg:"" optional:"" help:"Only the job with this name or id."`
	listFlags `kong:"set='limit=15',set='rows=newest N runs'"`
}

func (*cronCmd) Help() string {
	return paragraphs(
		"The jobs are those of an agent's own scheduler, and those reported with st record --cron or st exec --cron.",
		coversAll,
		examples("st cron daily-briefing --days 30"),
	)
}

func (cmd *cronCmd) Run(c *console) error {
	cron, err := c.Activity.Jobs(cmd.scope, cmd.Job)
	if err != nil {
		return err
	}
	return c.report(cmd.output, cron, func(p *style.Page) { view.Cron(p, cron, cmd.Limit) })
}

type memoryCmd struct {
	Last      *float64 `placeholder:"HOURS" help:"Only the last so many hours, instead of --days."`
	listFlags `kong:"set='limit=50',set='rows=newest N changes'"`
}

func (*memoryCmd) Help() string {
	return paragraphs(
		"Memory files are those in which an agent keeps notes from one session to the next.",
		examples("st memory --last 24"),
	)
}

func (cmd *memoryCmd) Run(c *console) error {
	var last *time.Duration
	if cmd.Last != nil {
		if !(*cmd.Last > 0) {
			return engine.Usagef("--last must be a number of hours above 0")
		}
		last = new(time.Duration(min(*cmd.Last, 24*config.MaxDays) * float64(time.Hour)))
	}
	history, err := c.Activity.MemoryChanges(cmd.scope, last)
	if err != nil {
		return err
	}
	return c.report(cmd.output, history, func(p *style.Page) { view.Memory(p, history, cmd.Limit) })
}
