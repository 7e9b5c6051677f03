package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/shell"
	"example.com/st/app/engine"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
	"example.com/st/tui"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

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
	return e.settingsPlan(plan, nil), nil
}

// settingsPlan previews a change to skills and their settings, after the warnings.
func (e tuiEdits) settingsPlan(plan *engine.SwitchPlan, warnings []string) *tui.Plan {
	for _, err := range plan.Refused {
		warnings = append(warnings, err.Error())
	}
	shown := &tui.Plan{
		Preview: func(p *style.Page) {
			for _, warning := range warnings {
				p.Styledf(style.Warn, "%s", warning)
			}
			p.Gap()
			view.SwitchSavings(p, plan.Report, &plan.Preview)
			previewSwitch(p, plan, true)
		},
		Apply: func() error { return e.Settings.Apply(plan.SettingsPlan) },
		Done:  "Nothing was changed.",
	}
	if len(plan.Changes) == 0 {
		return shown
	}
	what := wording.Count(len(plan.Changes), "file")
	shown.Done = "Changed " + what + "."
	if counts := view.SwitchCounts(&plan.Preview, ""); counts != "" {
		what, shown.Done = counts, "From the next session on: "+counts+"."
	}
	shown.Undo = func(*health.Health) (*tui.Plan, error) {
		revert, err := e.Settings.PlanRevert(plan.SettingsPlan)
		return &tui.Plan{
			Preview: func(p *style.Page) {
				p.Textf("This takes back the last change (%s).", what)
				preview(p, revert.Changes)
			},
			Apply: func() error { return e.Settings.Apply(revert) },
			Done:  "Undone: " + wording.Count(len(plan.Changes), "file") + " put back.",
		}, err
	}
	return shown
}

func (e tuiEdits) PlanPrescriptions(all *diagnosis.Prescriptions, groups []*diagnosis.Group) (*tui.Plan, error) {
	part := e.Skills.PartOf(all, groups)
	plan, err := e.Settings.PlanPrescriptions(part)
	if err != nil {
		return nil, err
	}
	var warnings []string
	for _, path := range part.Withheld {
		warnings = append(warnings, "Left as it is, since its fix would take a skill in use out of the listing: "+path)
	}
	yours := 0
	for _, group := range groups {
		if !group.SwitchesOff() && group.Diff == "" {
			yours++
		}
	}
	if yours > 0 {
		warnings = append(warnings, "This leaves out "+wording.Count(yours, "prescription")+" that only you can carry out.")
	}
	return e.settingsPlan(plan, warnings), nil
}

func (e tuiEdits) PlanUndoPrescriptions(report *health.Health) (*tui.Plan, error) {
	plan, err := e.Settings.PlanUndoPrescriptions(report)
	if err != nil {
		return nil, err
	} else if len(plan.Changes) == 0 {
		return nil, cmp.Or(errors.Join(plan.Refused...), errors.New("there is nothing to undo; O switches marked skills back on"))
	}
	shown := e.settingsPlan(plan, []string{"No change made here is left to undo. This takes back all prescriptions that were applied earlier."})
	shown.Undo = nil
	return shown, nil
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
		Undo:    e.undoDecision(pattern.ID),
	}, err
}

func (e tuiEdits) PlanReject(pattern *patterns.Pattern) *tui.Plan {
	return &tui.Plan{Apply: func() error { return e.Patterns.Reject(pattern) }, Done: "Rejected.", Undo: e.undoDecision(pattern.ID)}
}

// undoDecision looks a pattern up again, since the decision has changed it.
func (e tuiEdits) undoDecision(id string) func(*health.Health) (*tui.Plan, error) {
	return func(report *health.Health) (*tui.Plan, error) {
		found, err := e.Patterns.Of(report, 0)
		if err != nil {
			return nil, err
		}
		all := found.All()
		if i := slices.IndexFunc(all, func(p *patterns.Pattern) bool { return p.ID == id }); i >= 0 {
			return e.PlanUndo(all[i])
		}
		return nil, fmt.Errorf("the pattern is not among those on view; `st patterns undo %s` takes the decision back", id)
	}
}

func (e tuiEdits) PlanUndo(pattern *patterns.Pattern) (*tui.Plan, error) {
	changes, undo, err := e.Patterns.PlanUndo(pattern)
	return &tui.Plan{Apply: undo, Done: "It is a suggestion again.", Preview: func(p *style.Page) {
		p.Textf("%s will be suggested again.", pattern.ID)
		preview(p, changes)
	}}, err
}

func (e tuiEdits) Export(id, path string, format tui.Format) (string, error) {
	recording, err := e.Runs.Recording(id)
	if err != nil {
		return "", err
	}
	var text string
	if format != tui.JSON {
		text = view.RunMarkdown(recording, e.Env.Home, format == tui.FullMarkdown)
	} else if text, err = encodeJSON(recording); err != nil {
		return "", err
	}
	path = shell.Abs(path, e.Dir, e.Env.Home)
	if disk.Exists(path) {
		return "", fmt.Errorf("nothing was written: %s exists already", path)
	}
	return path, edit.Apply(edit.Create(path, text))
}
