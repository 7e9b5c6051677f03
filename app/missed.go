package app

import (
	"time"

	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/parallel"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type missedCmd struct {
	skillArg
	Limit int `default:"20" placeholder:"N" help:"Print the newest N turns, or all for 0 (default ${default}). JSON has all."`
	scope
	output
}

func (*missedCmd) Help() string {
	return "It reads your prompts from the agents' logs, and stores none. It covers all the logs that remain, unless --days is given.\n\n" +
		"Example:\n\n  st missed release-notes"
}

func (cmd *missedCmd) Run(c *console) error {
	survey, report, err := c.judge(cmd.withLogsSince(cmd.since))
	if err != nil {
		return err
	}
	var named []*health.SkillHealth
	if name := cmd.name(); name != "" {
		if named, err = report.Named(name); err != nil {
			return err
		}
	}
	missed := c.missed(survey, report, cmd.scope)
	if named != nil {
		missed = missed.Of(named...)
	}
	return c.report(cmd.output, missed, func(p *style.Page) { view.Missed(p, missed, cmd.Limit) })
}

// pastPrompts is the flag that lets a diagnosis read what the user typed.
type pastPrompts struct {
	Prompts bool `help:"Also read your past prompts from the logs, for turns that a skill fitted and missed."`
}

// widen asks for the logs that the flag needs.
func (p pastPrompts) widen(s scope) scope {
	if p.Prompts {
		return s.withLogsSince(s.since)
	}
	return s
}

// addHints adds the missed turns to a case as leads, and returns them. Without the flag it returns nil.
func (p pastPrompts) addHints(c *console, found *diagnosis.Case, s scope) *triggers.Missed {
	if !p.Prompts {
		return nil
	}
	missed := c.missed(found.Survey, found.Health, s)
	found.AddMissed(missed)
	return missed
}

// missed reviews the prompts in scope, with progress on a terminal.
func (c *console) missed(survey *scan.Survey, health *health.Health, s scope) *triggers.Missed {
	progress := &scanProgress{}
	defer c.showProgress(progress)()
	return c.reviewPrompts(survey, health, s.since(health.Window), progress)
}

// reviewPrompts reads the user's prompts from the logs, and finds the turns since a time
// in which a skill was missed. It prints and stores nothing.
func (c *console) reviewPrompts(survey *scan.Survey, health *health.Health, since time.Time, progress *scanProgress) *triggers.Missed {
	missed := &triggers.Missed{Window: health.Window, Agents: health.Agents, Problems: health.Problems}
	bodies := readBodies(health.Skills)
	for _, data := range survey.Agents {
		agent, err := c.agent(data.Agent)
		if err != nil {
			continue
		}
		review := triggers.NewReview(data, health, bodies, since)
		for _, log := range review.Logs {
			progress.total.Add(log.Cursor.Size)
		}
		turns, errs := make([][]triggers.Turn, len(review.Logs)), make([]error, len(review.Logs))
		listings := &logfile.Listings{}
		parallel.For(len(review.Logs), func(i int) {
			log := review.Logs[i]
			transcript := review.Follow(log)
			_, errs[i] = logfile.Steps(agent, logfile.SourceOf(log), listings, transcript.Add)
			turns[i] = transcript.Turns()
			progress.done.Add(log.Cursor.Size)
		})
		missed.Add(turns)
		for i, err := range errs {
			if skillfile.Absent(err) {
				missed.LogsGone++
			} else if err != nil {
				missed.Problems = append(missed.Problems, disk.Problem(review.Logs[i].Key, err))
			}
		}
	}
	return missed
}
