package gemini

import (
	"example.com/st/agents"
	"example.com/st/agents/discover"
)

// Plugins implements agents.PluginLister.
func (a *Agent) Plugins(*discover.Search) (plugins []agents.Plugin) {
	for _, e := range a.configuration().extensions() {
		plugins = append(plugins, agents.InstalledPlugin(a.Title(), e.folder, e.folder, e.dir, "the folders directly in that extension's skills folder"))
	}
	return plugins
}
