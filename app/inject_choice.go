package app

import (
	"slices"

	"example.com/st/agents/clawtrace"
	"example.com/st/agents/edit"
	"example.com/st/app/config"
	"example.com/st/evidence"
)

// choose returns the skills to change, and the change that remembers the choice.
func (cmd *injectCmd) choose(health *evidence.Health, own []evidence.Folder, settings config.Config, root string) ([]evidence.Folder, edit.Change, error) {
	remembered := settings.Inject
	if remembered == nil && !cmd.Remove && !cmd.All {
		names, chosen, err := clawtrace.Wrapped(root)
		if err != nil && len(cmd.Names) == 0 {
			return nil, edit.Change{}, err
		} else if chosen {
			remembered = append([]string{}, names...)
		}
	}
	var skills []evidence.Folder
	switch {
	case len(cmd.Names) > 0:
		var err error
		if skills, err = health.Wrappable(cmd.Names, own); err != nil {
			return nil, edit.Change{}, err
		}
	case cmd.All || cmd.Remove || len(own) == 0:
		skills = own
	case remembered != nil:
		skills = slices.DeleteFunc(slices.Clone(own), func(f evidence.Folder) bool { return !slices.ContainsFunc(remembered, f.AnswersTo) })
	case !interactive():
		return nil, edit.Change{}, usagef("no skills are chosen for this project yet, and there is no terminal to ask on; name them, or give --all")
	default:
		notef("wrapping adds run statistics, and a request to report each run, to the end of a skill's file")
		skills = slices.DeleteFunc(slices.Clone(own), func(f evidence.Folder) bool { return !ask("Wrap " + f[0].Name + "?") })
		remembered = []string{}
	}

	for _, folder := range skills {
		if cmd.Remove {
			remembered = slices.DeleteFunc(slices.Clone(remembered), folder.AnswersTo)
		} else if evidence.Within(folder[0].RealPath, root) && !slices.ContainsFunc(remembered, folder.AnswersTo) {
			remembered = append(slices.Clip(remembered), folder[0].Name)
		}
	}
	if cmd.Remove && (len(cmd.Names) == 0 || len(remembered) == 0) {
		remembered = nil
	}
	if remembered == nil && settings.Inject == nil {
		return skills, edit.Change{}, nil
	}
	choice, err := settings.PlanInject(remembered)
	return skills, choice, err
}
