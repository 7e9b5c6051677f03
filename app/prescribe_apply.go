package app

import (
	"errors"
	"fmt"
	"slices"

	"example.com/st/agents/edit"
	"example.com/st/app/engine"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// planChange is the JSON of applying a plan, or of undoing that.
type planChange struct {
	Skills []switching.Line `json:"skills"`
	// Agents has what the change saves. It is empty for an undo.
	Agents  []*diagnosis.Outcome `json:"agents"`
	Files   []string             `json:"files"`
	Applied bool                 `json:"applied"`
}

func (cmd *prescribeCmd) apply(c *console, p *diagnosis.Prescriptions) error {
	plan, err := c.Settings.PlanPrescriptions(p)
	if err != nil {
		return err
	}
	for _, path := range p.Withheld {
		notef("%s is left as it is: its fix would take a skill in use out of the listing; `st prescribe --patch` shows it", c.shortPath(path))
	}
	// An agent whose settings cannot be changed gets no promise.
	switched := slices.Concat(plan.Switches...)
	after := slices.DeleteFunc(slices.Clone(p.After), func(o *diagnosis.Outcome) bool {
		of := func(v *health.SkillHealth) bool { return v.Agent == o.Agent }
		return slices.ContainsFunc(p.Off, of) && !slices.ContainsFunc(switched, of)
	})
	if len(plan.Changes)+len(plan.Refused) == 0 {
		notef("nothing in the plan is mechanical; `st prescribe` lists what is yours to do")
	}
	return cmd.carryOut(c, plan, after, "this holds from the next session; `st prescribe --undo` takes it back")
}

func (cmd *prescribeCmd) undo(c *console) error {
	report, err := c.Scanner.Scan(cmd.scope)
	if err != nil {
		return err
	}
	plan, err := c.Settings.PlanUndoPrescriptions(report)
	if err != nil {
		return err
	}
	if len(plan.Changes)+len(plan.Refused) == 0 {
		notef("`st prescribe --apply` has changed nothing that still stands")
	}
	return cmd.carryOut(c, plan, nil, "this holds from the next session")
}

// carryOut previews a plan, gets consent and applies it.
func (cmd *prescribeCmd) carryOut(c *console, plan *engine.SwitchPlan, after []*diagnosis.Outcome, done string) error {
	result := &planChange{Skills: plan.Preview.Skills, Agents: after, Files: edit.Paths(plan.Changes)}
	draw := func(p *style.Page) {
		if len(plan.Changes) > 0 {
			previewSwitch(p, plan, cmd.All || p.Width == 0)
			view.Outcomes(p, after, "After this")
		}
	}
	err := c.showThenApply(cmd.output, &result.Applied, result, draw, func() (bool, error) {
		if len(plan.Changes) == 0 {
			return false, nil
		}
		if approved, err := cmd.approve(fmt.Sprintf("Change %s?", wording.Count(len(plan.Changes), "file"))); !approved {
			return false, err
		}
		if err := c.Settings.Apply(plan.SettingsPlan); err != nil {
			return false, err
		}
		c.sayWritten(plan.Changes)
		note(done)
		return true, nil
	})
	return errors.Join(append(plan.Refused, err)...)
}
