package registry

import (
	"slices"

	"example.com/st/agents"
)

// Editors picks the editors among some agents and those of ShareOnly.
func Editors(all []agents.Agent, env agents.Env) (editors []agents.Editor) {
	for _, host := range ShareOnly(env) {
		all = append(slices.Clip(all), host)
	}
	for _, agent := range all {
		if editor, ok := agent.(agents.Editor); ok {
			editors = append(editors, editor)
		}
	}
	return editors
}
