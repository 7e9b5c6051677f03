package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
)

// Settings plans and makes changes to the agents' settings, and keeps what it takes to undo them.
type Settings struct {
	*Machine
	scanner *Scanner
}

// SettingsPlan is changes to agents' settings, with the notes that let st take them back.
type SettingsPlan struct {
	Changes []edit.FileChange
	// Refused has an error for each agent whose part could not be planned. The other parts stand.
	Refused []error

	// parts are those that stand, kept so that they can be planned again.
	parts []settingsPart
	// then, if set, is called once the changes are made.
	then func() error

	before, after edit.UndoNotes
	// NoStore is why there are no notes. An undo then leaves what is equivalent, not identical.
	NoStore error
}

// settingsPart is what a plan does to one agent's settings.
type settingsPart struct {
	agent string
	plan  func(*edit.Editor) error
}

func (s *Settings) newPlan() *SettingsPlan {
	notes, err := s.Store.EditNotes()
	return &SettingsPlan{before: notes, after: notes, NoStore: err}
}

// add plans one agent's part, whole or not at all, and reports whether that changes anything.
// The function is called again when the plan is applied.
func (p *SettingsPlan) add(agent string, plan func(*edit.Editor) error) (changed, ok bool) {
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

// Apply carries a plan out. The files and the notes may have changed
// since the plan was shown, so it is made again under the lock, and may then do no more than was
// shown. Afterwards the plan's Changes are those that were made.
func (s *Settings) Apply(shown *SettingsPlan) error {
	return edit.WithLock(edit.Paths(shown.Changes), func(apply edit.ApplyFunc) error {
		plan := s.newPlan()
		if plan.NoStore != nil && shown.NoStore == nil {
			return plan.NoStore
		}
		for _, part := range shown.parts {
			plan.add(part.agent, part.plan)
		}
		if err := cmp.Or(errors.Join(plan.Refused...), shown.covers(plan.Changes)); err != nil {
			return err
		}
		if err := s.writeSettings(plan, apply); err != nil {
			return err
		}
		if shown.Changes = plan.Changes; shown.then != nil {
			return shown.then()
		}
		return nil
	})
}

// covers fails if the changes do anything to a setting that the plan does not.
func (p *SettingsPlan) covers(changes []edit.FileChange) error {
	for _, change := range changes {
		for _, line := range change.Summary {
			if !slices.ContainsFunc(p.Changes, func(own edit.FileChange) bool { return own.Path == change.Path && slices.Contains(own.Summary, line) }) {
				return fmt.Errorf("%s %w", change.Path, edit.ErrChanged)
			}
		}
	}
	return nil
}

func (s *Settings) writeSettings(p *SettingsPlan, apply edit.ApplyFunc) error {
	if maps.Equal(p.before, p.after) || p.NoStore != nil {
		return apply(p.Changes...)
	}
	// The notes go first: a change that could not be taken back is worse than none.
	if err := s.Store.KeepEditNotes(p.before, p.after); err != nil {
		return err
	}
	err := apply(p.Changes...)
	if err != nil {
		_ = s.Store.KeepEditNotes(p.after, p.before) // the first error is the one to tell
	}
	return err
}

// PlanInstall plans to bring st into the agents' settings, or out of them. It also returns the titles
// of the agents that need no change. With tools nil, the per-tool hook stays as it is.
func (s *Settings) PlanInstall(picked []agents.Agent, present bool, tools *bool) (plan *SettingsPlan, settled []string, err error) {
	program, err := stablePath()
	if err != nil {
		return nil, nil, err
	}
	plan = s.newPlan()
	for _, agent := range picked {
		installer, ok := agent.(agents.Installer)
		if text := "st has nothing to register with " + agent.Title() + ": it only reads its logs"; !ok && present && len(picked) == 1 {
			return nil, nil, errors.New(text)
		} else if !ok {
			if present {
				s.notef("%s", text)
			}
			continue
		}
		changed, ok := plan.add(agent.Title(), func(editor *edit.Editor) error {
			now, err := installer.Registration(s.Dir)
			if tools != nil {
				now.Tools = *tools
			}
			return errors.Join(err, installer.Register(editor, agents.InstallOptions{Program: program, Present: present, Tools: present && now.Tools}))
		})
		if ok && !changed {
			settled = append(settled, agent.Title())
		}
	}
	return plan, settled, nil
}
