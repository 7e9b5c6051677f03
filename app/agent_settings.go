package app

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/st/agents/edit"
)

// settingsPlan is changes to agents' settings, with the notes that let st take them back.
type settingsPlan struct {
	Changes []edit.FileChange
	// Refused has an error for each agent whose part could not be planned. The other parts stand.
	Refused []error

	// parts are those that stand, kept so that they can be planned again.
	parts []settingsPart

	before, after edit.UndoNotes
	// noStore is why there are no notes. An undo then leaves what is equivalent, not identical.
	noStore error
}

// settingsPart is what a plan does to one agent's settings.
type settingsPart struct {
	agent string
	plan  func(*edit.Editor) error
}

func (c *console) newSettingsPlan() *settingsPlan {
	notes, err := c.Store.EditNotes()
	return &settingsPlan{before: notes, after: notes, noStore: err}
}

// add plans one agent's part, whole or not at all, and reports whether that changes anything.
// The function is called again when the plan is applied.
func (p *settingsPlan) add(agent string, plan func(*edit.Editor) error) (changed, ok bool) {
	editor := edit.NewEditor(p.after)
	planErr := plan(editor)
	changes, err := editor.Changes()
	if err = cmp.Or(err, planErr); err != nil {
		p.Refused = append(p.Refused, fmt.Errorf("%s: %w", agent, err))
		return false, false
	}
	p.Changes, p.after = append(p.Changes, changes...), editor.Notes
	p.parts = append(p.parts, settingsPart{agent, plan})
	return len(changes) > 0, true
}

// applySettings carries a plan out, and prints nothing. The files and the notes may have changed
// since the plan was shown, so it is made again under the lock, and may then do no more than was
// shown. Afterwards the plan's Changes are those that were made.
func (c *console) applySettings(shown *settingsPlan) error {
	return edit.WithLock(edit.Paths(shown.Changes), func(apply edit.ApplyFunc) error {
		plan := c.newSettingsPlan()
		if plan.noStore != nil && shown.noStore == nil {
			return plan.noStore
		}
		for _, part := range shown.parts {
			plan.add(part.agent, part.plan)
		}
		if err := cmp.Or(errors.Join(plan.Refused...), shown.covers(plan.Changes)); err != nil {
			return err
		}
		if err := c.writeSettings(plan, apply); err != nil {
			return err
		}
		shown.Changes = plan.Changes
		return nil
	})
}

// covers fails if the changes do anything to a setting that the plan does not.
func (p *settingsPlan) covers(changes []edit.FileChange) error {
	for _, change := range changes {
		for _, line := range change.Summary {
			if !slices.ContainsFunc(p.Changes, func(own edit.FileChange) bool { return own.Path == change.Path && slices.Contains(own.Summary, line) }) {
				return fmt.Errorf("%s %w", change.Path, edit.ErrChanged)
			}
		}
	}
	return nil
}

func (c *console) writeSettings(p *settingsPlan, apply edit.ApplyFunc) error {
	if maps.Equal(p.before, p.after) || p.noStore != nil {
		return apply(p.Changes...)
	}
	// The notes go first: a change that could not be taken back is worse than none.
	if err := c.Store.KeepEditNotes(p.before, p.after); err != nil {
		return err
	}
	err := apply(p.Changes...)
	if err != nil {
		_ = c.Store.KeepEditNotes(p.after, p.before) // the first error is the one to tell
	}
	return err
}
