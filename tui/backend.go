// Package tui owns the interactive program. Its views are made of tui/pane's parts,
// and draw the same result values as the commands do, mostly through tui/view.
package tui

import (
	"os/exec"
	"slices"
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
	"example.com/st/evidence/triggers"
	"example.com/st/tui/style"
)

// Backend answers the TUI's questions. It is called from several goroutines, and prints nothing.
type Backend interface {
	// Data takes stock. Unless fresh is set it reads no log, and answers from the store.
	Data(query Query, fresh bool) (*Data, error)
	// Progress is that of the scan in progress, in bytes.
	Progress() (done, total int64)
	// Changes tells of new data. It is nil where nothing changes.
	Changes() <-chan Refresh

	Runs() ([]*evidence.Run, error)
	// Recording takes the id of a run or of a logged session.
	Recording(id string) (*runs.Recording, error)
	AnnotatedFile(file *runs.InstructionFile) (*runs.AnnotatedFile, error)
	Compare(ids []string) (*compare.Comparison, error)

	// Case gathers what a diagnosis needs, for one skill if a name is given.
	Case(data *Data, name string) (*diagnosis.Case, error)
	Lint(path string) (*lint.Report, error)
	// Test is the offline one. Its result is not kept, so that a look does not move what `st test` compares with.
	Test(data *Data, name string) (*triggers.Results, error)
	Doctor() (*doctor.Report, error)
	Missed(data *Data) *triggers.Missed
	// Bodies reads the skills' bodies, which a ranking uses.
	Bodies(data *Data) triggers.Bodies

	Activity(data *Data, since time.Time) (*activity.Activity, error)
	CompleteTrees(activity *activity.Activity, trees []*activity.Trace) error
	Cron(data *Data) (*schedule.Cron, error)
	Memory(data *Data) (*memory.History, error)

	Patterns(data *Data) (*patterns.Report, error)
	// PlanAccept drafts a pattern's skill. PlanUndo takes back that, or a rejection.
	PlanAccept(data *Data, pattern *patterns.Pattern) (*Plan, error)
	Reject(pattern *patterns.Pattern) error
	PlanUndo(pattern *patterns.Pattern) (*Plan, error)

	PlanSwitch(data *Data, skills []*health.SkillHealth, on bool) (*Plan, error)
	// Editor is the user's editor, ready to open a file.
	Editor(path string) *exec.Cmd
}

// Query is what the user has narrowed the program to. Zero values mean all, and the configured window.
type Query struct {
	Agent, Project string
	Days           int
	// Now, if set, is a past time to answer as of.
	Now *time.Time
}

// Data is the survey that answers a query, with its verdicts.
type Data struct {
	Query  Query
	Survey *scan.Survey
	Health *health.Health
	// AllAgents and AllProjects are what the query can be narrowed to.
	AllAgents, AllProjects []string
}

func (b *Data) hasLogs() bool {
	return slices.ContainsFunc(b.Health.Agents, func(c health.Coverage) bool { return c.Logs > 0 })
}

// Refresh is what has changed.
type Refresh int

// The changes. One to logs or skills needs a scan.
const (
	StoreChanged Refresh = iota
	LogsChanged
)

// Plan is a change to the user's files that awaits a yes.
type Plan struct {
	Preview func(*style.Page)
	// Apply makes the change, and says what it did.
	Apply func() (string, error)
}
