package app

import (
	"errors"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/app/config"
	"example.com/st/app/engine"
	"example.com/st/evidence/memory"
	"example.com/st/evidence/scan"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type memoryCmd struct {
	Last  *float64 `placeholder:"HOURS" help:"Only the last so many hours, instead of --days."`
	Limit int      `default:"50" placeholder:"N" help:"Print the newest N changes, or all for 0 (default ${default}). JSON has all."`
	scopeFlags
	output
}

func (*memoryCmd) Help() string {
	return "It covers OpenClaw's MEMORY.md and memory folder, and Claude Code's CLAUDE.md files and notes.\n\nExample:\n\n  st memory --last 24"
}

func (cmd *memoryCmd) Run(c *console) error {
	if cmd.Last != nil && !(*cmd.Last > 0) {
		return engine.Usagef("--last must be a number of hours above 0")
	}
	// Any session may explain a change, so the scope narrows only the result.
	wide := cmd.scope.WithLogs()
	wide.Agents, wide.Project = nil, ""
	place := c.Place(cmd.scope)
	_, agentErr := c.PickAgents(cmd.Agent)
	if err := errors.Join(agentErr); err != nil {
		return err
	}
	survey, err := c.Scanner.Survey(wide)
	if err != nil {
		return err
	}
	since := survey.Window.Start()
	if cmd.Last != nil {
		since = survey.Window.Now.Add(-time.Duration(min(*cmd.Last, 24*config.MaxDays) * float64(time.Hour)))
	}
	history, err := c.memory(survey, since)
	if err != nil {
		return err
	}
	if cmd.Project == "" {
		place.Project = ""
	}
	history.Narrow(cmd.Agent, place.Project)
	return c.report(cmd.output, history, func(p *style.Page) { view.Memory(p, history, cmd.Limit) })
}

// memory returns the changes to memory files from since on: logged, self-reported, and found by snapshots.
func (c *console) memory(survey *scan.Survey, since time.Time) (*memory.History, error) {
	var sources memory.Sources
	for _, agent := range c.Agents {
		source, ok := agent.(agents.MemorySource)
		if !ok {
			continue
		}
		sources.Matchers = append(sources.Matchers, source.MemoryMatcher())
		if survey.Agent(agent.Name()) != nil {
			changes, err := c.Store.MemoryChanges(agent.Name())
			if err != nil {
				return nil, err
			}
			sources.Changes = append(sources.Changes, changes...)
		}
	}
	moves := survey.Moves.For("")
	for _, change := range sources.Changes {
		change.Path, change.Root = moves.Apply(change.Path), moves.Apply(change.Root)
	}
	from := memory.ExplainingSince(sources.Changes, since)
	reports, unreported, err := c.selfReports(survey, from)
	if err != nil {
		return nil, err
	}
	stepLogs, unread, err := c.Scanner.StepLogs(survey.LogsSince(from))
	if err != nil {
		return nil, err
	}
	sources.Reports, sources.StepLogs = reports, stepLogs
	history := memory.NewHistory(survey, sources, since)
	history.Problems = slices.Concat(history.Problems, unreported, unread)
	return history, nil
}
