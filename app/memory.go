package app

import (
	"errors"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/memoryfile"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/app/config"
	"example.com/st/evidence"
	"example.com/st/evidence/memory"
	"example.com/st/evidence/scan"
	"example.com/st/store"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type memoryCmd struct {
	Last  *float64 `placeholder:"HOURS" help:"Only the last so many hours, instead of --days."`
	Limit int      `default:"50" placeholder:"N" help:"Print the newest N changes, or all for 0 (default ${default}). JSON has all."`
	scope
	output
}

func (*memoryCmd) Help() string {
	return "It covers OpenClaw's MEMORY.md and memory folder, and Claude Code's CLAUDE.md files and notes.\n\nExample:\n\n  st memory --last 24"
}

func (cmd *memoryCmd) Run(c *console) error {
	if cmd.Last != nil && !(*cmd.Last > 0) {
		return usagef("--last must be a number of hours above 0")
	}
	// Any session may explain a change, so the scope narrows only the result.
	wide := cmd.withLogs()
	wide.Agent, wide.Project = nil, ""
	place, placeErr := c.place(cmd.scope)
	_, agentErr := c.pickAgents(cmd.Agent)
	if err := errors.Join(placeErr, agentErr); err != nil {
		return err
	}
	survey, err := c.survey(wide)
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
	for _, agent := range c.agents {
		rememberer, ok := agent.(agents.Rememberer)
		if !ok {
			continue
		}
		sources.Tests = append(sources.Tests, rememberer.Remembers())
		if survey.Account(agent.Name()) != nil {
			shifts, err := c.store.MemoryShifts(agent.Name())
			if err != nil {
				return nil, err
			}
			sources.Shifts = append(sources.Shifts, shifts...)
		}
	}
	moves := survey.Moves.For("")
	for _, shift := range sources.Shifts {
		shift.Path, shift.Root = moves.Apply(shift.Path), moves.Apply(shift.Root)
	}
	from := memory.ExplainingSince(sources.Shifts, since)
	reports, unreported, err := c.selfReports(survey, from)
	if err != nil {
		return nil, err
	}
	trails, unread, err := c.trails(survey.LogsSince(from))
	if err != nil {
		return nil, err
	}
	sources.Reports, sources.Trails = reports, trails
	history := memory.NewHistory(survey, sources, since)
	history.Problems = slices.Concat(history.Problems, unreported, unread)
	return history, nil
}

// snapshotMemory notes how an agent's memory files have changed since the last scan.
func (c *console) snapshotMemory(agent agents.Agent, places []workdir.Place) (problems []evidence.Problem) {
	rememberer, ok := agent.(agents.Rememberer)
	if !ok || !agents.Present(agent) {
		return nil
	}
	before, err := c.store.MemorySnapshot(agent.Name())
	if err != nil {
		return []evidence.Problem{unsaved(err)}
	}
	snapshot := memoryfile.TakeSnapshot(rememberer.MemorySpots(places), before, time.Now())
	if !snapshot.Worthwhile() {
		return nil
	}
	update := store.MemoryUpdate{Snapshot: &snapshot.MemorySnapshot, Follows: before.Taken, Lines: map[string][]uint32{}, Compare: snapshot.Shift}
	for _, path := range snapshot.Changed {
		if lines, err := memoryfile.LineHashes(path); err == nil || skillfile.Absent(err) {
			update.Lines[path] = lines
		} else {
			problems = append(problems, disk.Problem(path, err))
		}
	}
	if err := c.store.KeepMemory(agent.Name(), update); err != nil {
		problems = append(problems, unsaved(err))
	}
	return problems
}
