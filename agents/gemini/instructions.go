package gemini

import (
	"path/filepath"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/edit"
)

// InstructionSources implements agents.Instructed.
func (a *Agent) InstructionSources(search *discover.Search) []agents.InstructionSource {
	c, names := a.configuration(), []string{"GEMINI.md"}
	for _, name := range c.settings(search.Here().Dir).Get("context.fileName").Array() {
		names = append(names, name.Str)
	}
	in := func(dir, own, hooks string) agents.InstructionSource {
		return agents.InstructionSource{
			Dir: dir, Files: agents.Paths(dir, names...), Subagents: agents.Paths(own, "agents"), Hooks: agents.HookFiles(edit.JSONC, filepath.Join(own, hooks)),
		}
	}
	sources := append(agents.ProjectSources(search, func(dir string) agents.InstructionSource {
		return in(dir, filepath.Join(dir, ".gemini"), "settings.json")
	}), in(a.home, a.home, "settings.json"))
	for _, e := range c.extensions() {
		sources = append(sources, in(e.dir, e.dir, "hooks/hooks.json"))
	}
	return sources
}
