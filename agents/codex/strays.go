package codex

import (
	"cmp"
	"path/filepath"

	"example.com/st/agents"
	"example.com/st/agents/discover"
)

// Plugins implements agents.PluginLister.
func (a *Agent) Plugins(*discover.Search) (plugins []agents.Plugin) {
	d := &discovery{Agent: a}
	d.eachPlugin(func(key, dir string) {
		name := cmp.Or(readManifest(dir).name, filepath.Base(filepath.Dir(dir)))
		p := agents.InstalledPlugin(a.Title(), key, name, dir, "the folders that its manifest names, or else from its skills folder")
		p.Versions = filepath.Dir(dir)
		plugins = append(plugins, p)
	})
	return plugins
}
