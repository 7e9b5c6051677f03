package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
)

// UnknownAuthor is who made a change that no log explains.
const UnknownAuthor = "unknown"

// The ways in which a memory change is known.
const (
	LoggedChange   = "log"
	FoundChange    = "snapshot"
	ReportedChange = "report"
)

// MemoryChange is one change to a memory file.
type MemoryChange struct {
	Time time.Time `json:"time"`
	// By is a session's or subagent's label, or else its agent.
	By string `json:"by"`
	// File is Path from its workspace or project, if it lies there.
	File    string `json:"file"`
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Blind is set when the log does not show what a write replaced.
	Blind  bool   `json:"removed_unknown,omitzero"`
	Source string `json:"source"`
	// Project is that of the session or the report, or else the one that the file belongs to.
	Project     string `json:"project,omitzero"`
	Agent       string `json:"agent,omitzero"`
	Session     string `json:"session,omitzero"`
	Subagent    string `json:"subagent,omitzero"`
	Skill       string `json:"skill,omitzero"`
	Tool        string `json:"tool,omitzero"`
	Description string `json:"description,omitzero"`

	// began is when the call was made, and claimed is set once a report has described it.
	began   Instant
	claimed bool
}

// Memory is the changes to memory files since some time.
type Memory struct {
	Now   time.Time `json:"now"`
	Since time.Time `json:"since"`
	// Changes are newest first.
	Changes  []*MemoryChange `json:"changes"`
	Problems []Problem       `json:"problems"`
}

// MemorySources is all that tells of memory changes.
type MemorySources struct {
	Trails  []*Trail
	Shifts  []*Shift
	Reports []*SelfReport
	Tests   []MemoryTest
}

// MemoryTest reports whether a file that a session changed is one agent's memory file, and of which workspace or project.
type MemoryTest func(file string, session *Log) (root string, ok bool)

func (s MemorySources) remembered(file string, session *Log) (string, bool) {
	for _, test := range s.Tests {
		if root, ok := test(file, session); ok {
			return root, true
		}
	}
	return "", false
}

// ExplainingSince is from when NewMemory needs steps and reports: the given time, or
// the earlier snapshot of a shift that it will show.
func ExplainingSince(shifts []*Shift, since time.Time) time.Time {
	from := since
	for _, shift := range shifts {
		if !shift.Time().Before(since) {
			from = earlier(from, shift.From.Time())
		}
	}
	return from
}

// LogsSince returns the logs that were written from the given time on.
func (s *Survey) LogsSince(from time.Time) []*Log {
	var logs []*Log
	for _, account := range s.Agents {
		for _, log := range account.Logs {
			if !later(log.Started, log.written()).Before(from) {
				logs = append(logs, log)
			}
		}
	}
	return logs
}

// NewMemory lists the logged and the reported changes, and whatever they leave unexplained of each shift.
func NewMemory(survey *Survey, sources MemorySources, since time.Time) *Memory {
	m := &Memory{Now: survey.Window.Now, Since: since, Problems: slices.Clone(survey.Problems)}
	for _, account := range survey.Agents {
		m.Problems = append(m.Problems, account.Problems...)
	}
	byPath := map[string][]*MemoryChange{}
	add := func(change *MemoryChange) {
		m.Changes, byPath[change.Path] = append(m.Changes, change), append(byPath[change.Path], change)
	}
	for _, trail := range sources.Trails {
		for i := range trail.Steps {
			step := &trail.Steps[i]
			for _, edit := range step.Edits {
				if root, ok := sources.remembered(edit.Path, trail.Log); ok && step.Outcome == Success && edit.Added+edit.Removed > 0 {
					add(loggedChange(trail.Log, step, edit, root))
				}
			}
		}
	}
	for _, report := range sources.Reports {
		if report.Subject != OfMemory {
			continue
		}
		change := reportedChange(report)
		// A report and the logged edit that it describes count once.
		if i := slices.IndexFunc(byPath[change.Path], change.describes); i >= 0 {
			byPath[change.Path][i].By, byPath[change.Path][i].Description = change.By, change.Description
			byPath[change.Path][i].claimed = true
		} else {
			add(change)
		}
	}
	for _, shift := range sources.Shifts {
		if change := shift.unexplained(byPath[shift.Path]); change.Added+change.Removed > 0 {
			m.Changes = append(m.Changes, change)
		}
	}
	m.Changes = slices.DeleteFunc(m.Changes, func(c *MemoryChange) bool { return c.Time.Before(since) || !survey.Window.Knows(c.Time) })
	slices.Reverse(m.Changes)
	slices.SortStableFunc(m.Changes, func(a, b *MemoryChange) int { return cmp.Or(b.Time.Compare(a.Time), strings.Compare(a.Path, b.Path)) })
	return m
}

// Narrow keeps the changes of some agents, or all for none. Given a project, it keeps
// those made in it or to its files, and those that belong to no project.
func (m *Memory) Narrow(agents []string, project string) {
	m.Changes = slices.DeleteFunc(m.Changes, func(c *MemoryChange) bool {
		return len(agents) > 0 && !slices.Contains(agents, c.Agent) ||
			project != "" && c.Project != "" && !Within(c.Project, project) && !Within(c.Path, project)
	})
}

func below(file, root string) string {
	if Within(file, root) {
		return strings.TrimPrefix(file[len(root):], "/")
	}
	return file
}

func loggedChange(log *Log, step *Footprint, edit Edit, root string) *MemoryChange {
	change := &MemoryChange{
		Time: max(step.End, step.Time).Time(), By: cmp.Or(log.Label, log.Agent), File: below(edit.Path, root), Path: edit.Path,
		Added: edit.Added, Removed: edit.Removed, Blind: edit.Blind, Source: LoggedChange,
		Project: log.Project, Agent: log.Agent, Session: log.Session, Subagent: log.Thread, Tool: step.Tool, began: step.Time,
	}
	for _, use := range log.Uses {
		if at := step.Time.Time(); use.Kind != FailedCall && use.Time.Before(at) && !use.End.Before(at) {
			change.Skill = use.Name
		}
	}
	return change
}

func reportedChange(r *SelfReport) *MemoryChange {
	file := r.Name
	if !path.IsAbs(file) {
		file = path.Join(r.Dir, file)
	}
	return &MemoryChange{
		Time: r.Time.Time(), By: cmp.Or(r.By, UnknownAuthor), File: r.Name, Path: file, Added: r.Added, Removed: r.Removed,
		Source: ReportedChange, Project: r.Project, Description: r.Text, began: r.Time,
	}
}

// describes reports whether a reported change is the logged one, told again soon after.
func (c *MemoryChange) describes(logged *MemoryChange) bool {
	const soon = 5 * time.Minute
	return logged.Source == LoggedChange && !logged.claimed && c.Time.Sub(logged.Time).Abs() <= soon && c.Added == logged.Added && (c.Removed == logged.Removed || logged.Blind)
}
