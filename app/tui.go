package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"time"

	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/doctor"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/memory"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/compare"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/schedule"
	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
	"example.com/st/tui"
	"example.com/st/tui/style"
)

type tuiCmd struct {
	scopeFlags
}

func (*tuiCmd) Help() string {
	return "Off a terminal it prints what `st scan` does.\n\nExample:\n\n  st --agent codex --days 30"
}

func (cmd *tuiCmd) Run(c *console) error {
	if !interactive() {
		return (&scanCmd{Sort: health.ByStatus, scopeFlags: cmd.scopeFlags}).Run(c)
	}
	_, windowErr := c.Window(cmd.scope)
	place := c.Place(cmd.scope)
	_, agentErr := c.PickAgents(cmd.Agent)
	if err := errors.Join(windowErr, agentErr); err != nil {
		return err
	}
	if len(cmd.Agent) > 1 {
		return engine.Usagef("the TUI shows one agent or all; give one --agent, and press a to change it")
	}
	query := tui.Query{Agent: cmp.Or(cmd.Agent...), Days: *cmp.Or(cmd.Days, new(0)), Now: cmd.scope.Now}
	if cmd.Project != "" {
		query.Project = place.Project
	}
	return c.openTUI(tui.Options{Query: query})
}

func (c *console) openTUI(options tui.Options) error {
	c.Scanner.KeepInventories, c.Scanner.ShowProgress, options.Home = true, nil, c.Env.Home
	// Nearly all that the first paint allocates stays in use, so collecting would only delay it.
	debug.SetGCPercent(-1)
	time.AfterFunc(250*time.Millisecond, func() { debug.SetGCPercent(100) })
	follower := c.watchChanges()
	defer follower.close()
	return tui.Run(&backend{console: c, changes: follower.changes, surveyed: follower.watchSurvey}, options)
}

// backend answers the TUI with what the commands use.
type backend struct {
	*console
	changes <-chan tui.Refresh
	// surveyed is told of each survey. The stored one waits until it is painted, and the first scan starts.
	surveyed func(*scan.Survey)
	stored   *scan.Survey
	// allAgents and allProjects are those of the last survey that was not narrowed.
	allAgents, allProjects []string
}

func (b *backend) Data(query tui.Query, fresh bool) (*tui.Data, error) {
	s := scan.Scope{Project: query.Project, Now: query.Now}
	if query.Agent != "" {
		s.Agents = []string{query.Agent}
	}
	s.Days, s.StoredOnly = query.Days, !fresh
	if fresh {
		if b.stored != nil {
			b.surveyed(b.stored)
			b.stored = nil
		}
	}
	survey, err := b.Scanner.Survey(s.WithLogs())
	if err != nil {
		return nil, err
	}
	if fresh {
		b.surveyed(survey)
	} else {
		b.stored = survey
	}
	if query.Agent == "" && query.Project == "" || b.allAgents == nil {
		b.allAgents, b.allProjects = nil, slices.DeleteFunc(survey.Projects(), func(dir string) bool { return engine.RealPath(dir) == "" })
		for _, data := range survey.Agents {
			b.allAgents = append(b.allAgents, data.Agent)
		}
	}
	return &tui.Data{Query: query, Survey: survey, Health: health.Judge(survey), AllAgents: b.allAgents, AllProjects: b.allProjects}, nil
}

func (b *backend) Progress() (done, total int64) { return b.Scanner.Progress() }

func (b *backend) Changes() <-chan tui.Refresh { return b.changes }

func (b *backend) Runs() ([]*evidence.Run, error) { return b.Engine.Runs.List("") }

func (b *backend) Recording(id string) (*runs.Recording, error) { return b.Engine.Runs.Recording(id) }

func (b *backend) AnnotatedFile(file *runs.InstructionFile) (*runs.AnnotatedFile, error) {
	return b.annotatedFile(file)
}

func (b *backend) Compare(ids []string) (*compare.Comparison, error) { return b.compare(ids) }

func (b *backend) Case(data *tui.Data, name string) (*diagnosis.Case, error) {
	return b.openCase(data.Survey, data.Health, name)
}

func (b *backend) Lint(path string) (*lint.Report, error) {
	return new(lintCmd).check(b.console, []string{path})
}

func (b *backend) Test(data *tui.Data, name string) (*triggers.Results, error) {
	setup := &testSetup{health: data.Health, candidatesOf: triggers.NewCandidateCache(data.Survey, data.Health).Of}
	results, err := b.prepareOn(setup, testPlan{skill: name, count: defaultGenerated})
	if err != nil {
		return nil, err
	}
	for _, test := range results.Tests {
		test.Candidates.Predict(test)
		test.Conclude(nil, data.Health.Now)
	}
	results.Judge(triggers.Thresholds{})
	return results, nil
}

func (b *backend) Doctor() (*doctor.Report, error) { return b.doctorReport(nil) }

func (b *backend) Missed(data *tui.Data) *triggers.Missed {
	return b.Scanner.Missed(data.Health, time.Time{})
}

func (*backend) Bodies(data *tui.Data) triggers.Bodies { return engine.ReadBodies(data.Health.Skills) }

func (b *backend) Activity(data *tui.Data, since time.Time) (*activity.Activity, error) {
	return b.activity(data.Survey, data.Health, since)
}

func (b *backend) CompleteTrees(activity *activity.Activity, trees []*activity.Trace) error {
	return b.completeTrees(activity, trees)
}

func (b *backend) Cron(data *tui.Data) (*schedule.Cron, error) {
	return b.cron(data.Survey, time.Time{})
}

func (b *backend) Memory(data *tui.Data) (*memory.History, error) {
	return b.memory(data.Survey, data.Health.Start())
}

func (b *backend) PlanSwitch(data *tui.Data, skills []*health.SkillHealth, on bool) (*tui.Plan, error) {
	plan, way := b.planSwitch(data.Health, skills, on), "off"
	if on {
		way = "on"
	}
	if len(plan.Changes) == 0 {
		return nil, cmp.Or(errors.Join(plan.Refused...), fmt.Errorf("no setting needs to change to have that %s; esc goes back", way))
	}
	return &tui.Plan{
		Preview: func(p *style.Page) {
			plan.draw(p)
			for _, err := range plan.Refused {
				p.Styledf(style.Warn, "%v", err)
			}
		},
		Apply: func() (string, error) {
			done := fmt.Sprintf("Switched %s %s, from the next session on.", wording.Count(len(slices.Concat(plan.Switches...)), "skill"), way)
			defer b.Scanner.DropInventories()
			return done, b.applySettings(plan.settingsPlan)
		},
	}, nil
}

func (b *backend) Editor(path string) *exec.Cmd {
	b.Scanner.DropInventories()
	return editor(path)
}

// editor opens a file in the user's editor. As in git, the variable is a shell command.
func editor(path string) *exec.Cmd {
	return exec.Command("/bin/sh", "-c", cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")+` "$1"`, "editor", path)
}
