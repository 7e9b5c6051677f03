// Package tui owns the interactive program. Its views are made of tui/pane's parts,
// and draw the same result values as the commands do, mostly through tui/view.
package tui

import (
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/doctor"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/memory"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/compare"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/schedule"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/triggers"
	"example.com/st/tui/style"
)

// Backend answers the TUI's questions. Its parts are called from several goroutines, and print nothing.
type Backend struct {
	Scanner Scanner
	// Watcher is nil where nothing changes.
	Watcher  Watcher
	Runs     Runs
	Skills   Skills
	Tests    Tests
	Doctor   Doctor
	Activity Activity
	Patterns Patterns
	Team     Team
	Edits    Edits
	// Editor is the user's editor, ready to open a file.
	Editor func(path string) *exec.Cmd
}

// Scanner gets the data that all sections share.
type Scanner interface {
	Scan(scan.Scope) (*health.Health, error)
	// Progress is that of the latest scan, in bytes.
	Progress() (done, total int64)
	// DropInventories makes the next scan see the skills as they are, even during a run.
	DropInventories()
	ExistingProjects(*scan.Survey) []string
	Missed(report *health.Health, since time.Time) *triggers.Missed
}

// Watcher waits for a change to the store, or to the logs and skills of the surveys that it was given.
type Watcher interface {
	Watch(*scan.Survey)
	Wait() (needsScan bool)
}

// Runs serves the section of that name. An id is that of a run or of a logged session.
type Runs interface {
	List(prefix string) ([]*evidence.Run, error)
	InProgress() []*evidence.Run
	SetNote(id, note string) error
	Remove(ids []string) (removed []string, err error)
	Recording(id string) (*runs.Recording, error)
	AnnotatedFile(*runs.InstructionFile) (*runs.AnnotatedFile, error)
	Compare(ids []string) (*compare.Comparison, error)
}

// Skills serves the advice, and the panes of one skill.
type Skills interface {
	// Case gathers what a diagnosis needs, for one skill if a name is given.
	Case(report *health.Health, name string) (*diagnosis.Case, error)
	BudgetsOf(*health.Health) *diagnosis.Budgets
	// Read returns the text of a skill's file.
	Read(path string) (string, error)
	Lint(paths, agents []string, rules lint.Rules) (*lint.Report, error)
	Match(report *health.Health, prompt string) *triggers.Ranking
}

// Tests runs a skill's offline test, and keeps no result.
type Tests interface {
	Try(report *health.Health, skill string) (*triggers.Results, error)
}

// Doctor checks the set-up of the named agents, or of all.
type Doctor interface {
	Check(agents []string) (*doctor.Report, error)
}

// Activity serves the section of that name.
type Activity interface {
	Of(report *health.Health, since time.Time) (*activity.Activity, error)
	Complete(all *activity.Activity, trees []*activity.Trace) error
	Cron(survey *scan.Survey, since time.Time) (*schedule.Cron, error)
	Memory(survey *scan.Survey, since time.Time) (*memory.History, error)
}

// Patterns serves the section of that name.
type Patterns interface {
	// Of looks back so many days, or for 0 as far as is configured.
	Of(report *health.Health, days int) (*patterns.Report, error)
}

// Edits plans changes to the user's files.
type Edits interface {
	// PlanSwitch takes, given no skills, those that `st off --dormant` ticks.
	PlanSwitch(report *health.Health, skills []*health.SkillHealth, way switching.Way) (*Plan, error)
	// PlanPrescriptions plans the mechanical part of some groups. PlanUndoPrescriptions takes back all that were ever applied.
	PlanPrescriptions(*diagnosis.Prescriptions, []*diagnosis.Group) (*Plan, error)
	PlanUndoPrescriptions(*health.Health) (*Plan, error)
	// PlanAccept drafts a pattern's skill. PlanUndo takes back that, or a rejection.
	PlanAccept(*scan.Survey, *patterns.Pattern) (*Plan, error)
	PlanReject(*patterns.Pattern) *Plan
	PlanUndo(*patterns.Pattern) (*Plan, error)
	// Export writes a run to a new file, and returns its absolute path.
	Export(id, path string, format Format) (string, error)
}

// Format is a way to export a run.
type Format int

// The formats. Only Markdown leaves out the note and the model's own words.
const (
	Markdown Format = iota
	FullMarkdown
	JSON
)

// Query is what the user has narrowed the program to. Zero values mean all, and the configured window.
type Query struct {
	Agent, Project string
	Origin         scan.Origin
	Days           int
	// Now, if set, is a past time to answer as of.
	Now *time.Time
	// allLogs asks for every log on record, and not only for those that the health view draws.
	allLogs bool
}

// healthWeeks is how far back the health view draws a skill's fires.
const healthWeeks = 26

func (q Query) scope(fresh bool) scan.Scope {
	scope := scan.Scope{Agents: strings.Fields(q.Agent), Project: q.Project, Origin: q.Origin, Days: q.Days, Now: q.Now, StoredOnly: !fresh, Needs: fresh}
	if q.allLogs {
		return scope.WithLogs()
	} else if !fresh {
		return scope.WithLogsSince(evidence.Window.Start)
	}
	return scope.WithLogsSince(func(window evidence.Window) time.Time { return window.Midnight(max(7*(healthWeeks+1), window.Days+2)) })
}

// Data is the scan that answers a query.
type Data struct {
	Query  Query
	Health *health.Health
	// provisional is set for the first paint, which is from the store alone. It has no log
	// from before the window, and does not know what needs an unused skill.
	provisional bool
	// AllAgents and AllProjects are what the query can be narrowed to.
	AllAgents, AllProjects []string
}

func (d *Data) hasLogs() bool {
	return slices.ContainsFunc(d.Health.Agents, func(c health.Coverage) bool { return c.Logs > 0 })
}

// FilesChanged is the message that a Watcher has seen a change.
type FilesChanged struct{ NeedsScan bool }

// Plan is a change to the user's files that awaits a yes.
type Plan struct {
	Preview func(*style.Page)
	Apply   func() error
	// Done says what Apply did.
	Done string
	// Undo, if set, plans to take it back once it is applied, given the skills as they then are.
	Undo func(*health.Health) (*Plan, error)
}
