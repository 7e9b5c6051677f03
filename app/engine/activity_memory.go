package engine

import (
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/evidence"
	"example.com/st/evidence/memory"
	"example.com/st/evidence/scan"
)

// MemoryChanges is Memory for a scope: over the last span of time if that is given, and else over the window.
func (a *Activity) MemoryChanges(scope scan.Scope, last *time.Duration) (*memory.History, error) {
	if _, err := a.PickAgents(scope.Agents); err != nil {
		return nil, err
	}
	// Any session may explain a change, so the scope narrows only the result.
	survey, err := a.scanner.Survey(scan.Scope{Days: scope.Days, Now: scope.Now, Origin: scope.Origin}.WithLogs())
	if err != nil {
		return nil, err
	}
	since, project := survey.Window.Start(), ""
	if last != nil {
		since = survey.Window.Now.Add(-*last)
	}
	if scope.Project != "" {
		project = a.Place(scope).Project
	}
	history, err := a.Memory(survey, since)
	if err == nil {
		history.Narrow(scope.Agents, project)
	}
	return history, err
}

// Memory returns the changes to memory files from since on: logged, self-reported, and found by snapshots.
func (a *Activity) Memory(survey *scan.Survey, since time.Time) (*memory.History, error) {
	var sources memory.Sources
	for _, agent := range a.Agents {
		source, ok := agent.(agents.MemorySource)
		if !ok {
			continue
		}
		sources.Matchers = append(sources.Matchers, source.MemoryMatcher())
		if survey.Agent(agent.Name()) != nil {
			changes, err := a.Store.MemoryChanges(agent.Name())
			if err != nil {
				return nil, err
			}
			sources.Changes = append(sources.Changes, changes...)
		}
	}
	sources.Changes = slices.DeleteFunc(sources.Changes, func(change *evidence.MemoryChange) bool { return !survey.Scope.Origin.Has(change.Path) })
	moves := survey.Moves.For("")
	for _, change := range sources.Changes {
		change.Path, change.Root = moves.Apply(change.Path), moves.Apply(change.Root)
	}
	from := memory.ExplainingSince(sources.Changes, since)
	reports, unreported, err := a.selfReports(survey, from)
	if err != nil {
		return nil, err
	}
	stepLogs, unread, err := a.scanner.StepLogs(survey.LogsSince(from))
	if err != nil {
		return nil, err
	}
	sources.Reports, sources.StepLogs = reports, stepLogs
	history := memory.NewHistory(survey, sources, since)
	history.Problems = slices.Concat(history.Problems, unreported, unread)
	return history, nil
}
