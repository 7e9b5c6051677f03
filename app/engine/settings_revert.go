package engine

import (
	"errors"

	"example.com/st/agents/edit"
)

// PlanRevert plans to take back a plan that was applied: its files, and its notes for undoing.
func (s *Settings) PlanRevert(applied *SettingsPlan) (*SettingsPlan, error) {
	plan := s.newPlan()
	plan.add("nothing was undone", func(editor *edit.Editor) error {
		for name, note := range applied.after {
			if _, had := applied.before[name]; !had && editor.Notes[name] == note {
				delete(editor.Notes, name)
			}
		}
		for name, note := range applied.before {
			if applied.after[name] != note {
				editor.Notes[name] = note
			}
		}
		for _, change := range applied.Changes {
			if err := editor.Revert(change); err != nil {
				return err
			}
		}
		return nil
	})
	return plan, errors.Join(plan.Refused...)
}
