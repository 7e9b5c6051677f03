package engine

import (
	"errors"
	"fmt"
	"slices"

	"example.com/st/agents/edit"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/toggle"
	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/switching"
)

// weighFixes has each agent load the files as the mechanical fixes would leave them, for the plan's outcome.
func (k *Skills) weighFixes(p *diagnosis.Prescriptions) {
	for _, fix := range p.Patch.Files {
		loaded := map[*health.SkillHealth]evidence.Skill{}
		for _, v := range p.Health.Skills {
			if agent, err := k.Agent(v.Agent); err == nil && v.RealPath == fix.Path {
				loaded[v] = agent.Load(skillfile.New(v.Path, fix.After))
			}
		}
		p.AddFix(fix, loaded)
	}
}

// prescribedNote names the note which says that a skill was switched off as part of a plan.
func prescribedNote(v *health.SkillHealth) string { return "prescribed\n" + v.Key() }

// PlanPrescriptions plans the switches and the mechanical fixes of a plan.
func (s *Settings) PlanPrescriptions(p *diagnosis.Prescriptions) (*SwitchPlan, error) {
	plan := s.PlanSwitch(p.Health, p.Off, switching.Prune)
	if plan.NoStore != nil {
		return nil, fmt.Errorf("nothing was changed, because st could not note how to undo it: %w", plan.NoStore)
	}
	plan.add("skill files", func(editor *edit.Editor) error {
		for _, line := range plan.Preview.Skills {
			if line.Ticked {
				editor.Notes[prescribedNote(line.Skill)] = string(line.Way)
			}
		}
		for _, fix := range p.Fixes {
			if err := editor.Rewrite(fix.Path, fix.Before, fix.After); err != nil {
				return err
			}
		}
		return nil
	})
	return plan, nil
}

// PlanUndoPrescriptions plans to take back all that PlanPrescriptions has done, and that still stands.
func (s *Settings) PlanUndoPrescriptions(report *health.Health) (*SwitchPlan, error) {
	notes, err := s.Store.EditNotes()
	if err != nil {
		return nil, err
	}
	plan := s.PlanSwitch(report, slices.DeleteFunc(slices.Clone(report.Skills), func(v *health.SkillHealth) bool {
		// One that the plan made manual may have been switched off since.
		way := switching.Way(notes[prescribedNote(v)])
		return way == "" || way == switching.Manual && v.Status == health.StatusDisabled || v.Profile != "" || !toggle.SwitchedOff(notes, &v.Skill)
	}), switching.On)
	// A file that cannot be restored does not hold up the others.
	var left []error
	plan.add("skill files", func(editor *edit.Editor) error {
		for _, v := range report.Skills {
			if !toggle.SwitchedOff(editor.Notes, &v.Skill) {
				delete(editor.Notes, prescribedNote(v))
			}
		}
		for _, path := range edit.Rewritten(editor.Notes) {
			if err := editor.Restore(path); errors.Is(err, edit.ErrEditedSince) {
				left = append(left, err)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	plan.Refused = append(plan.Refused, left...)
	return plan, nil
}
