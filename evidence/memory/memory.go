// Package memory says who changed which memory file, from logs, self-reports and snapshots.
package memory

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
)

// UnknownAuthor is who made a change that no log explains.
const UnknownAuthor = "unknown"

// The ways in which a memory change is known.
const (
	LoggedChange   = "log"
	FoundChange    = "snapshot"
	ReportedChange = "report"
)

// Entry is one change to a memory file.
type Entry struct {
	Time time.Time `json:"time"`
	// By is a session's or subagent's label, or else its agent.
	By string `json:"by"`
	// File is Path from its workspace or project, if it lies there.
	File    string `json:"file"`
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// BeforeUnknown is set when the log does not show what a write replaced.
	BeforeUnknown bool   `json:"removed_unknown,omitzero"`
	Source        string `json:"source"`
	// Project is that of the session or the report, or else the one that the file belongs to.
	Project     string `json:"project,omitzero"`
	Agent       string `json:"agent,omitzero"`
	Session     string `json:"session,omitzero"`
	Subagent    string `json:"subagent,omitzero"`
	Skill       string `json:"skill,omitzero"`
	Tool        string `json:"tool,omitzero"`
	Description string `json:"description,omitzero"`

	// began is when the call was made, and claimed is set once a report has described it.
	began   evidence.UnixMillis
	claimed bool
}

// History is the changes to memory files since some time.
type History struct {
	Now   time.Time `json:"now"`
	Since time.Time `json:"since"`
	// Changes are newest first.
	Changes  []*Entry           `json:"changes"`
	Problems []evidence.Problem `json:"problems"`
}

// Sources is all that tells of memory changes.
type Sources struct {
	StepLogs []*evidence.StepLog
	Changes  []*evidence.MemoryChange
	Reports  []*evidence.SelfReport
	Matchers []Matcher
}

func (s Sources) memoryRoot(file string, session *evidence.Log) (string, bool) {
	for _, matches := range s.Matchers {
		if root, ok := matches(file, session); ok {
			return root, true
		}
	}
	return "", false
}

// ExplainingSince is from when NewHistory needs steps and reports: the given time, or
// the earlier snapshot of a snapshot change that it will show.
func ExplainingSince(changes []*evidence.MemoryChange, since time.Time) time.Time {
	from := since
	for _, change := range changes {
		if !change.Time().Before(since) {
			from = evidence.Earlier(from, change.From.Time())
		}
	}
	return from
}

// NewHistory lists the logged and the reported changes, and whatever they leave unexplained of each snapshot change.
func NewHistory(survey *scan.Survey, sources Sources, since time.Time) *History {
	m := &History{Now: survey.Window.Now, Since: since, Problems: slices.Clone(survey.Problems)}
	for _, data := range survey.Agents {
		m.Problems = append(m.Problems, data.Problems...)
	}
	byPath := map[string][]*Entry{}
	add := func(change *Entry) {
		m.Changes, byPath[change.Path] = append(m.Changes, change), append(byPath[change.Path], change)
	}
	unsaved := evidence.UnsavedSteps{}
	for _, stepLog := range sources.StepLogs {
		unsaved.Add(stepLog)
		for i := range stepLog.Steps {
			step := &stepLog.Steps[i]
			for _, edit := range step.Edits {
				if root, ok := sources.memoryRoot(edit.Path, stepLog.Log); ok && step.Outcome == evidence.Success && edit.Added+edit.Removed > 0 {
					add(loggedEntry(stepLog.Log, step, edit, root))
				}
			}
		}
	}
	if n := unsaved.Sessions(); n > 0 {
		m.Problems = append(m.Problems, evidence.Problem{Message: "the edits of " + wording.Count(n, "session") + " may be missing: the logs were gone before st saved their steps"})
	}
	for _, report := range sources.Reports {
		if report.Subject != evidence.OfMemory {
			continue
		}
		change := reportedEntry(report)
		// A report and the logged edit that it describes count once.
		if i := slices.IndexFunc(byPath[change.Path], change.describes); i >= 0 {
			byPath[change.Path][i].By, byPath[change.Path][i].Description = change.By, change.Description
			byPath[change.Path][i].claimed = true
		} else {
			add(change)
		}
	}
	for _, memoryChange := range sources.Changes {
		if change := unexplained(memoryChange, byPath[memoryChange.Path]); change.Added+change.Removed > 0 {
			m.Changes = append(m.Changes, change)
		}
	}
	m.Changes = slices.DeleteFunc(m.Changes, func(c *Entry) bool { return c.Time.Before(since) || !survey.Window.HasHappened(c.Time) })
	slices.Reverse(m.Changes)
	slices.SortStableFunc(m.Changes, func(a, b *Entry) int { return cmp.Or(b.Time.Compare(a.Time), strings.Compare(a.Path, b.Path)) })
	return m
}

// Narrow keeps the changes of some agents, or all for none. Given a project, it keeps
// those made in it or to its files, and those that belong to no project.
func (m *History) Narrow(agents []string, project string) {
	m.Changes = slices.DeleteFunc(m.Changes, func(c *Entry) bool {
		return len(agents) > 0 && !slices.Contains(agents, c.Agent) ||
			project != "" && c.Project != "" && !evidence.Within(c.Project, project) && !evidence.Within(c.Path, project)
	})
}

func below(file, root string) string {
	if evidence.Within(file, root) {
		return strings.TrimPrefix(file[len(root):], "/")
	}
	return file
}

func loggedEntry(log *evidence.Log, step *evidence.Step, edit evidence.Edit, root string) *Entry {
	change := &Entry{
		Time: max(step.End, step.Time).Time(), By: cmp.Or(log.Label, log.Agent), File: below(edit.Path, root), Path: edit.Path,
		Added: edit.Added, Removed: edit.Removed, BeforeUnknown: edit.BeforeUnknown, Source: LoggedChange,
		Project: log.Project, Agent: log.Agent, Session: log.Session, Subagent: log.Thread, Tool: step.Tool, began: step.Time,
	}
	for _, use := range log.Uses {
		if at := step.Time.Time(); use.Kind != evidence.FailedCall && use.Time.Before(at) && !use.End.Before(at) {
			change.Skill = use.Name
		}
	}
	return change
}

func reportedEntry(r *evidence.SelfReport) *Entry {
	file := r.Name
	if !path.IsAbs(file) {
		file = path.Join(r.Dir, file)
	}
	return &Entry{
		Time: r.Time.Time(), By: cmp.Or(r.By, UnknownAuthor), File: r.Name, Path: file, Added: r.Added, Removed: r.Removed,
		Source: ReportedChange, Project: r.Project, Description: r.Text, began: r.Time,
	}
}

// describes reports whether a reported change is the logged one, told again soon after.
func (c *Entry) describes(logged *Entry) bool {
	const soon = 5 * time.Minute
	return logged.Source == LoggedChange && !logged.claimed && c.Time.Sub(logged.Time).Abs() <= soon && c.Added == logged.Added && (c.Removed == logged.Removed || logged.BeforeUnknown)
}

// covers reports whether a logged change fell between a snapshot change's snapshots.
func covers(s *evidence.MemoryChange, c *Entry) bool {
	end := evidence.UnixMillisOf(c.Time)
	return c.began <= s.To && end > s.From && (c.began > s.Before || end > s.From+evidence.WriteLagMS)
}

// unexplained is the least that must have happened besides the known changes to the file.
func unexplained(s *evidence.MemoryChange, known []*Entry) *Entry {
	added, removed, exact, beforeUnknown := s.Added, s.Removed, true, false
	for _, change := range known {
		if covers(s, change) {
			added, removed = added-change.Added, removed-change.Removed
			exact, beforeUnknown = exact && change.Source == LoggedChange && !change.BeforeUnknown, beforeUnknown || change.BeforeUnknown
		}
	}
	// Changes can undo each other, but the growth of the file is always their sum.
	if undone := min(added, removed, 0); exact {
		added, removed = added-undone, removed-undone
	} else if beforeUnknown {
		removed = 0
	}
	return &Entry{
		Time: s.Time(), By: UnknownAuthor, File: below(s.Path, s.Root), Path: s.Path,
		Added: max(added, 0), Removed: max(removed, 0), Source: FoundChange, Project: s.Root, Agent: s.Agent,
	}
}
