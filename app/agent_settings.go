package app

import (
	"cmp"
	"fmt"
	"maps"

	"example.com/st/agents/edit"
)

// settingsPlan is changes to agents' settings, with the notes that let st take them back.
type settingsPlan struct {
	Changes []edit.Change
	// Refused has an error for each agent whose part could not be planned. The other parts stand.
	Refused []error

	before, after edit.Notes
	// noStore is why there are no notes. An undo then leaves what is equivalent, not identical.
	noStore error
}

func (c *console) newSettingsPlan() *settingsPlan {
	notes, err := c.store.EditNotes()
	return &settingsPlan{before: notes, after: notes, noStore: err}
}

// add plans one agent's part, whole or not at all, and reports whether that changes anything.
func (p *settingsPlan) add(agent string, plan func(*edit.Desk) error) (changed, ok bool) {
	desk := edit.NewDesk(p.after)
	planErr := plan(desk)
	changes, err := desk.Changes()
	if err = cmp.Or(err, planErr); err != nil {
		p.Refused = append(p.Refused, fmt.Errorf("%s: %w", agent, err))
		return false, false
	}
	p.Changes, p.after = append(p.Changes, changes...), desk.Notes
	return len(changes) > 0, true
}

// applySettings carries a plan out, and prints nothing.
func (c *console) applySettings(p *settingsPlan) error {
	if maps.Equal(p.before, p.after) || p.noStore != nil {
		return edit.Apply(p.Changes...)
	}
	// The notes go first: a change that could not be taken back is worse than none.
	if err := c.store.KeepEditNotes(p.before, p.after); err != nil {
		return err
	}
	err := edit.Apply(p.Changes...)
	if err != nil {
		_ = c.store.KeepEditNotes(p.after, p.before) // the first error is the one to tell
	}
	return err
}
