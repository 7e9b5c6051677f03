package codex

import (
	"path/filepath"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/edit"
)

// InstructionSources implements agents.Instructed.
func (a *Agent) InstructionSources(search *discover.Search) []agents.InstructionSource {
	names := a.Traits().InstructionFiles
	in := func(dir, own string) agents.InstructionSource {
		return agents.InstructionSource{
			Files: agents.Paths(dir, names...), Subagents: agents.Paths(own, "agents"),
			Hooks: append(agents.HookFiles(edit.JSON, filepath.Join(own, "hooks.json")), agents.HookFiles(edit.TOML, filepath.Join(own, "config.toml"))...),
		}
	}
	return append(agents.ProjectSources(search, a.env.Home, names, func(dir string) agents.InstructionSource { return in(dir, filepath.Join(dir, ".codex")) }), in(a.home, a.home))
}
