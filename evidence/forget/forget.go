// Package forget decides which facts a request to forget removes.
package forget

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/schedule"
)

// Rule is a request to forget what happened before a time, in one folder or everywhere.
type Rule struct {
	// Folder is empty for everywhere. Otherwise the rule covers what was done at or below it.
	Folder string    `cbor:"1,keyasint,omitempty"`
	Before time.Time `cbor:"2,keyasint"`
	// Except are the checkouts of other repositories below Folder.
	Except []string `cbor:"3,keyasint,omitempty"`
	// Worktrees is set if the rule also covers the linked worktrees of the projects in
	// Folder, wherever they lie. The rules that were stored in format 1 do.
	Worktrees bool `cbor:"4,keyasint,omitempty"`
	// After is set if another project lay in Folder until then. What began earlier is not covered.
	After time.Time `cbor:"5,keyasint,omitzero"`
	// Project is the ProjectHash of the project whose top is Folder, by which its sessions on other machines are told.
	Project string `cbor:"6,keyasint,omitempty"`
}

// Rules are kept, so that what was forgotten does not come back from the logs that remain.
type Rules []Rule

// Follow extends a rule for a folder to the paths that the folder had before it was moved, and
// spares the projects that have moved out of it.
func Follow(rule Rule, moves evidence.Moves) Rules {
	rules := Rules{rule}
	for _, move := range moves {
		if evidence.OriginOf(move.From) != "" && move.ProjectID != "" {
			continue // another project lay there too, so only the rule's Project can tell
		}
		if evidence.Within(rule.Folder, move.To) {
			former := Rule{Folder: move.From + strings.TrimPrefix(rule.Folder, move.To), Before: evidence.Earlier(rule.Before, move.Until)}
			rules = append(rules, former)
		} else if evidence.Within(rule.Folder, move.From) {
			rules[0].After = evidence.Later(rules[0].After, move.Until)
		}
	}
	return rules
}

// For returns the time before which work is forgotten that began at a time, in a folder of a project. It is zero if none is.
func (rules Rules) For(dir, project string, began time.Time) (before time.Time) {
	for _, rule := range rules {
		if began.Before(rule.After) {
			continue
		}
		if rule.Folder == "" || evidence.Within(dir, rule.Folder) && !evidence.WithinAny(dir, rule.Except) || rule.Worktrees && evidence.Within(project, rule.Folder) {
			before = evidence.Later(before, rule.Before)
		}
	}
	return before
}

// Cover reports whether what happened at a time, in a folder of a project, is forgotten.
func (rules Rules) Cover(dir, project string, at time.Time) bool {
	return at.Before(rules.For(dir, project, at))
}

// Scrub takes what is forgotten out of a log, and reports whether there was any. What is
// left no longer fits the reader's state, so the log is read anew if it changes.
func (rules Rules) Scrub(log *evidence.Log) bool {
	before := rules.For(log.Dir, log.Project, log.Started)
	if !log.Started.Before(before) || log.Forgotten() {
		return false
	}
	old := func(use evidence.Use) bool { return use.Time.Before(before) }
	log.Uses, log.LostUses = slices.DeleteFunc(log.Uses, old), slices.DeleteFunc(log.LostUses, old)
	log.Indirect = slices.DeleteFunc(log.Indirect, old)
	log.ListingsSent = slices.DeleteFunc(log.ListingsSent, func(s evidence.ListingSent) bool { return s.Time.Before(before) })
	log.Compactions = slices.DeleteFunc(log.Compactions, before.After)
	log.Reports = slices.DeleteFunc(log.Reports, func(r evidence.SelfReport) bool { return r.Time.Time().Before(before) })
	log.Spawns = slices.DeleteFunc(log.Spawns, func(s evidence.Spawn) bool { return s.Time.Before(before) })
	log.JobTurns = slices.DeleteFunc(log.JobTurns, func(e evidence.JobTurn) bool { return e.Time.Before(before) })
	log.Started, log.Cursor = before, evidence.Cursor{Size: log.Cursor.Size, Modified: log.Cursor.Modified, Parser: log.Cursor.Parser, Scrubbed: true}
	if len(log.Uses)+len(log.LostUses)+len(log.Indirect)+len(log.ListingsSent)+len(log.Reports)+len(log.Spawns)+len(log.JobTurns) == 0 {
		*log = evidence.Log{Agent: log.Agent, Key: log.Key, Cursor: log.Cursor}
	}
	return true
}

// ScrubReports takes out the forgotten self-reports.
func (rules Rules) ScrubReports(reports []evidence.SelfReport) []evidence.SelfReport {
	return slices.DeleteFunc(reports, func(r evidence.SelfReport) bool { return rules.CoverReport(&r) })
}

// CoverReport reports whether a self-report is forgotten.
func (rules Rules) CoverReport(report *evidence.SelfReport) bool {
	return rules.Cover(cmp.Or(report.Dir, report.Project), report.Project, report.Time.Time())
}

// ScrubExecutions takes out a job history's forgotten runs.
func (rules Rules) ScrubExecutions(t schedule.JobHistory) schedule.JobHistory {
	dirs := map[string]string{}
	for _, job := range t.Jobs {
		dirs[job.ID] = job.Dir
	}
	t.Executions = slices.DeleteFunc(t.Executions, func(run schedule.JobExecution) bool { return rules.Cover(dirs[run.Job], "", run.Started.Time()) })
	return t
}

// Preview is what a request to forget would do.
type Preview struct {
	Counts
	// Former are the paths that the folder had before it was moved, whose history goes too.
	Former []string
	// Stay are the other repositories in the folder, and its worktrees elsewhere, that have a history.
	Stay     []string
	Problems []evidence.Problem
}

// Counts is how much `st forget` removes from the store.
type Counts struct {
	Sessions      int `json:"sessions"`
	Fires         int `json:"fires"`
	Runs          int `json:"runs"`
	Reports       int `json:"reports"`
	JobExecutions int `json:"cron_runs"`
	MemoryChanges int `json:"memory_changes"`
	Tests         int `json:"tests"`
	// ToolCalls are those that only a hook saw, and Patterns the remembered ones.
	ToolCalls int `json:"tool_calls"`
	Patterns  int `json:"patterns"`
	// Versions are those of skills that have been edited since.
	Versions int `json:"skill_versions"`
	// TeamPushes are the records of what was pushed from where, and TeamCopies this machine's copies of a team's files.
	TeamPushes int `json:"team_pushes"`
	TeamCopies int `json:"team_copies"`
	// Damaged values go with any request, as nothing tells whose they were.
	Damaged int `json:"damaged_values"`
}
