package app

import (
	"cmp"
	"errors"

	"example.com/st/app/engine"
	"example.com/st/evidence/health"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/switching"
	"example.com/st/tui"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type tuiCmd struct {
	scopeFlags
}

func (*tuiCmd) Help() string {
	return withAgent("Off a terminal it prints what `st scan` does.\n\nExample:\n\n  st --agent AGENT --days 30")
}

func (cmd *tuiCmd) Run(c *console) error {
	if !interactive() {
		return (&scanCmd{Sort: health.ByStatus, scopeFlags: cmd.scopeFlags}).Run(c)
	}
	_, windowErr := c.Window(cmd.scope)
	_, agentErr := c.PickAgents(cmd.Agent)
	if err := errors.Join(windowErr, agentErr); err != nil {
		return err
	}
	if len(cmd.Agent) > 1 {
		return engine.Usagef("the TUI shows one agent or all; give one --agent, and press a to change it")
	}
	query := tui.Query{Agent: cmp.Or(cmd.Agent...), Days: cmd.scope.Days, Now: cmd.scope.Now}
	if cmd.Project != "" {
		query.Project = c.Place(cmd.scope).Project
	}
	return c.openTUI(tui.Options{Query: query})
}

func (c *console) openTUI(options tui.Options) error {
	pauseGC()
	watcher := c.NewWatcher()
	defer watcher.Close()
	backend := tuiBackend(c.Engine)
	backend.Watcher, options.Home, options.Agents = watcher, c.Env.Home, c.AgentNames()
	return tui.Run(backend, options)
}

// tuiBackend hands an engine over to the TUI, which has the terminal to itself.
func tuiBackend(e *engine.Engine) tui.Backend {
	e.Notify, e.Scanner.ShowProgress, e.Scanner.KeepInventories = nil, nil, true
	return tui.Backend{
		Scanner: e.Scanner, Runs: e.Runs, Skills: e.Skills, Tests: e.Tests, Doctor: e.Doctor,
		Activity: e.Activity, Patterns: e.Patterns, Edits: tuiEdits{e}, Editor: editor,
	}
}

// tuiEdits gives the engine's plans the previews that the commands print.
type tuiEdits struct{ *engine.Engine }

func (e tuiEdits) PlanSwitch(report *health.Health, skills []*health.SkillHealth, way switching.Way) (*tui.Plan, error) {
	var left []switching.Choice
	if len(skills) == 0 {
		choices, err := e.Settings.DormantChoices(report)
		if err != nil {
			return nil, err
		}
		skills, left = switching.Split(choices, switching.Ticks(choices))
	}
	plan := e.Settings.PlanSwitch(report, skills, way)
	for _, choice := range left {
		plan.Preview.Leave(choice)
	}
	if len(plan.Changes) == 0 && len(left) == 0 {
		return nil, cmp.Or(errors.Join(plan.Refused...), errors.New("no setting needs to change for that; esc goes back"))
	}
	done := "Nothing was changed."
	if len(plan.Changes) > 0 {
		done = "From the next session on: " + view.SwitchCounts(&plan.Preview, "") + "."
	}
	return &tui.Plan{
		Preview: func(p *style.Page) {
			view.SwitchSavings(p, report, &plan.Preview)
			previewSwitch(p, plan, true)
			for _, err := range plan.Refused {
				p.Styledf(style.Warn, "%v", err)
			}
		},
		Apply: func() error { return e.Settings.Apply(plan.SettingsPlan) },
		Done:  done,
	}, nil
}

func (e tuiEdits) PlanAccept(survey *scan.Survey, pattern *patterns.Pattern) (*tui.Plan, error) {
	draft, err := e.Patterns.Draft(survey, pattern, false)
	if err != nil {
		return nil, err
	}
	change, err := draft.Plan(draft.Skill.Text())
	return &tui.Plan{
		Preview: func(p *style.Page) { previewDraft(p, draft, change) },
		Apply:   func() error { return e.Patterns.Accept(pattern, change) },
		Done:    "Wrote the skill " + draft.Skill.Name + "; e edits it.",
	}, err
}

func (e tuiEdits) PlanUndo(pattern *patterns.Pattern) (*tui.Plan, error) {
	changes, undo, err := e.Patterns.PlanUndo(pattern)
	return &tui.Plan{Apply: undo, Done: "It is a suggestion again.", Preview: func(p *style.Page) {
		p.Textf("%s will be suggested again.", pattern.ID)
		preview(p, changes)
	}}, err
}
