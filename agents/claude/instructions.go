package claude

import (
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/edit"
)

// InstructionSources implements agents.Instructed.
func (a *Agent) InstructionSources(search *discover.Search) []agents.InstructionSource {
	in := func(dir string) agents.InstructionSource {
		return agents.InstructionSource{
			Files: agents.Paths(dir, memoryFile, "rules"), Subagents: agents.Paths(dir, "agents"),
			Hooks: agents.HookFiles(edit.JSON, agents.Paths(dir, "settings.json", "settings.local.json")...),
		}
	}
	d := a.discovery(search)
	d.findStarts()
	user, managed := in(a.home), in(filepath.Join(managedDir(), ".claude"))
	managed.Files, managed.Hooks = agents.Paths(managedDir(), memoryFile), d.managed()
	// Unlike skills, instructions are also read from above the checkout.
	for dir := search.Here().Project; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		user.Files = append(user.Files, filepath.Join(dir, memoryFile))
	}
	sources := append(agents.ProjectSources(search, a.env.Home, []string{memoryFile, localMemoryFile, ".claude"}, func(dir string) agents.InstructionSource {
		source := in(filepath.Join(dir, ".claude"))
		source.Files = append(source.Files, agents.Paths(dir, memoryFile, localMemoryFile)...)
		return source
	}), user, managed)
	for _, p := range d.plugins() {
		if p.loads() && p.dir != "" {
			source := agents.InstructionSource{Plugin: p.key, Dir: p.dir, Subagents: agents.Paths(p.dir, "agents"), Hooks: p.hooks}
			for _, at := range slices.Concat(p.listed(&p.manifest, "agents"), p.listed(&p.entry, "agents")) {
				source.Subagents = append(source.Subagents, at.path)
			}
			sources = append(sources, source)
		}
	}
	return sources
}
