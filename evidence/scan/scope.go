package scan

import (
	"path/filepath"
	"slices"
	"time"

	"example.com/st/evidence"
)

// Scope says what a survey covers. The zero value is every agent and project, as of now.
type Scope struct {
	// Agents are the names of the only agents to cover.
	Agents []string
	// Project is a folder of the only project to cover, with its links resolved.
	Project string
	// Checkout is a further one, beside the current, to which a project may have moved.
	Checkout string
	// Origin, if set, is the only installation whose history counts.
	Origin Origin
	// Days is the length of the window. With 0 it is the configured one.
	Days int
	// Now, if set, is a past time to answer as of.
	Now *time.Time

	// Adding has, by agent, what the survey takes as installed. Such a survey saves nothing.
	Adding map[string]*Addition

	// StoredOnly reads no log, and answers from the store as it is.
	StoredOnly bool
	// Every survey has the totals. LogsSince, if set, asks for the logs themselves from a time
	// on, and FullLogs for those of which evidence.NeedsFullLogs is true.
	LogsSince func(evidence.Window) time.Time
	FullLogs  bool
	// Planned has settings files, by path, with the text to take them to have. Nothing of such a survey is saved.
	Planned map[string]string
	// Needs asks what calls for each idle skill, which takes reading files. Whatever advises pruning sets it.
	Needs bool
}

// Origin names an installation of st. The zero value stands for all.
type Origin struct {
	ID string
	// Local is set if it is this one.
	Local bool
}

// Has reports whether the fact with a path or id is from there.
func (o Origin) Has(name string) bool {
	origin := evidence.OriginOf(name)
	return o.ID == "" || origin == o.ID || origin == "" && o.Local
}

// Addition is a plugin or some skills that are not installed.
type Addition struct {
	// Plugin is the folder of a plugin, or of a marketplace that has it under the name Entry.
	Plugin, Entry string
	// Skills are files whose folders would be copied into Root.
	Skills []string
	Root   string
}

// Has reports whether a skill of an inventory is part of it. An installed one may be read from the same files.
func (a *Addition) Has(inventory *evidence.Inventory, skill *evidence.Skill) bool {
	if a.Plugin != "" {
		return skill.Plugin != "" && skill.Plugin == inventory.AddedPlugin
	}
	return slices.Contains(a.Skills, skill.RealPath) && skill.Plugin == "" && skill.Path == filepath.Join(a.Root, filepath.Base(filepath.Dir(skill.RealPath)), evidence.SkillFile)
}

// WithLogsSince asks for the logs from a time on, which follows from the window.
func (s Scope) WithLogsSince(since func(evidence.Window) time.Time) Scope {
	s.LogsSince = since
	return s
}

// WithLogs asks for all the logs on record.
func (s Scope) WithLogs() Scope {
	return s.WithLogsSince(func(evidence.Window) time.Time { return time.Time{} })
}

// Since is where a report starts that covers all on record unless Days is set.
func (s Scope) Since(window evidence.Window) time.Time {
	if s.Days == 0 {
		return time.Time{}
	}
	return window.Start()
}

// FirstDay is the start of today, or of the Days calendar days that end with it.
func (s Scope) FirstDay(window evidence.Window) time.Time { return window.Midnight(max(s.Days, 1)) }
