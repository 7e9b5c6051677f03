package app

import (
	"slices"

	"example.com/st/agents/clawtrace"
	"example.com/st/agents/edit"
	"example.com/st/agents/inject"
	"example.com/st/app/config"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// injectChoice is the skills that one `st inject` changes.
type injectChoice struct {
	skills []health.Folder
	// root is the project's folder.
	root string
	// initial stands for the remembered names while the settings have none: ClawTrace's choice,
	// an empty list if the user was asked, and otherwise nil.
	initial []string
}

// choose picks the skills to change. It may ask the user.
func (cmd *injectCmd) choose(report *health.Health, settings config.Config, root string) (choice injectChoice, err error) {
	choice.root = root
	own, remembered := inject.ProjectSkills(report, root), settings.Inject
	if remembered == nil && !cmd.Remove && !cmd.All {
		names, chosen, err := clawtrace.Wrapped(root)
		if err != nil && len(cmd.Names) == 0 {
			return choice, err
		} else if chosen {
			choice.initial = append([]string{}, names...)
			remembered = choice.initial
		}
	}
	switch {
	case len(cmd.Names) > 0:
		choice.skills, err = report.Injectable(cmd.Names, own)
	case cmd.All || cmd.Remove || len(own) == 0:
		choice.skills = own
	case remembered != nil:
		choice.skills = slices.DeleteFunc(own, func(f health.Folder) bool { return !slices.ContainsFunc(remembered, f.HasName) })
	case !interactive():
		err = engine.Usagef("no skills are chosen for this project yet, and there is no terminal to ask on; name them, or give --all")
	default:
		notef("wrapping adds run statistics, and a request to report each run, to the end of a skill's file")
		choice.skills = slices.DeleteFunc(own, func(f health.Folder) bool { return !ask("Wrap " + f[0].Name + "?") })
		choice.initial = []string{}
	}
	return choice, err
}

// remember plans to keep a choice in the project's settings.
func (cmd *injectCmd) remember(choice injectChoice, settings config.Config) (edit.FileChange, error) {
	remembered := settings.Inject
	if remembered == nil {
		remembered = choice.initial
	}
	for _, folder := range choice.skills {
		if cmd.Remove {
			remembered = slices.DeleteFunc(slices.Clone(remembered), folder.HasName)
		} else if evidence.Within(folder[0].RealPath, choice.root) && !slices.ContainsFunc(remembered, folder.HasName) {
			remembered = append(slices.Clip(remembered), folder[0].Name)
		}
	}
	if cmd.Remove && (len(cmd.Names) == 0 || len(remembered) == 0) {
		remembered = nil
	}
	if remembered == nil && settings.Inject == nil {
		return edit.FileChange{}, nil
	}
	return settings.PlanInject(remembered)
}
