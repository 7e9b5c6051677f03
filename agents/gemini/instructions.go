package gemini

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/edit"
)

// InstructionSources implements agents.Instructed.
func (a *Agent) InstructionSources(search *discover.Search) []agents.InstructionSource {
	c, names := a.configuration(), a.Traits().InstructionFiles
	for _, name := range c.settings(search.Here().Dir).Get("context.fileName").Array() {
		names = append(names, name.Str)
	}
	in := func(dir, own, hooks string) agents.InstructionSource {
		return agents.InstructionSource{
			Dir: dir, Files: agents.Paths(dir, names...), Subagents: agents.Paths(own, "agents"), Hooks: agents.HookFiles(edit.JSONC, filepath.Join(own, hooks)),
		}
	}
	sources := append(agents.ProjectSources(search, a.env.Home, names, func(dir string) agents.InstructionSource {
		return in(dir, filepath.Join(dir, ".gemini"), "settings.json")
	}), in(a.home, a.home, "settings.json"))
	for _, e := range c.extensions() {
		source, manifest := in(e.dir, e.dir, "hooks/hooks.json"), gjson.Parse(c.plainFiles.Text(filepath.Join(e.dir, manifestFile)))
		source.Plugin = manifest.Get("name").Str
		for _, name := range manifest.Get("contextFileName").Array() {
			source.Files = append(source.Files, filepath.Join(e.dir, name.Str))
		}
		sources = append(sources, source)
	}
	return sources
}
