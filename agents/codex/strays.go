package codex

import (
	"cmp"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/discover"
)

// Plugins implements agents.PluginLister.
func (a *Agent) Plugins(*discover.Search) (plugins []agents.Plugin) {
	d := &discovery{Agent: a}
	for _, market := range d.folders(a.pluginCache()) {
		for _, name := range d.folders(filepath.Join(a.pluginCache(), market)) {
			all := filepath.Join(a.pluginCache(), market, name)
			if versions := d.folders(all); len(versions) > 0 {
				dir := filepath.Join(all, slices.MaxFunc(versions, compareVersions))
				p := agents.InstalledPlugin(a.Title(), name+"@"+market, cmp.Or(manifest(dir).Get("name").Str, name), dir, "the folders that its manifest names, or else from its skills folder")
				p.Versions = all
				plugins = append(plugins, p)
			}
		}
	}
	return plugins
}
