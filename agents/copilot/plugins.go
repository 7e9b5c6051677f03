package copilot

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/layers"
	"example.com/st/agents/shell"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// plugin is an installed plugin. Off is what keeps it from loading, if anything does.
type plugin struct {
	key, name, dir string
	off            *evidence.Obstacle
}

// manifest reads a plugin's or a marketplace's description of itself. A plugin loads without one, and with a broken one.
func manifest(dir, name string) gjson.Result {
	for _, folder := range []string{".plugin", ".", ".github/plugin", ".claude-plugin"} {
		if text, err := disk.ReadFile(filepath.Join(dir, folder, name)); err == nil {
			text, _ = edit.JSON.Standard(text)
			return gjson.Parse(text)
		}
	}
	return gjson.Result{}
}

// folders lists where the plugin keeps its "skills" or its "commands".
func (p *plugin) folders(kind string) (dirs []string) {
	for _, dir := range manifest(p.dir, "plugin.json").Get(kind).Array() {
		dirs = append(dirs, filepath.Join(p.dir, dir.Str))
	}
	switch usual := filepath.Join(p.dir, kind); {
	case dirs != nil:
		return dirs
	case kind == "skills" && !disk.IsDir(usual) && disk.Exists(filepath.Join(p.dir, evidence.SkillFile)):
		return []string{p.dir}
	default:
		return []string{usual}
	}
}

// marketEntry returns the folder of a marketplace's plugin, or nothing if the marketplace does not hold its files.
func marketEntry(dir, name string) string {
	market := manifest(dir, "marketplace.json")
	for _, entry := range market.Get("plugins").Array() {
		if source := entry.Get("source").Str; entry.Get("name").Str == name && source != "" {
			return filepath.Join(dir, market.Get("metadata.pluginRoot").Str, source)
		}
	}
	return ""
}

// plugins lists those that were copied into the home, and then those that load from a marketplace's own folder.
func (c *configuration) plugins(place workdir.Place) (all []plugin) {
	settings := slices.Concat(c.projectSettings(place, ".github/copilot"), c.projectSettings(place, ".claude"), c.userSettings())
	switches, state := settings.Entries("enabledPlugins"), c.files.Read(layers.Layer{Path: filepath.Join(c.home, "config.json")})
	// Once the user's settings have a list of plugins, one that it lacks is off.
	listed := c.userSettings().Get("enabledPlugins").Exists()
	add := func(name, market, dir string, enabled bool) {
		p := plugin{key: strings.TrimSuffix(name+"@"+market, "@"), name: name, dir: dir}
		command := wording.ShellCommand("copilot", "plugin", "enable", p.key)
		switch by := switches[p.key]; {
		case market != "" && by.Off():
			p.off = new(by.Obstacle(evidence.TurnedOff, evidence.Disabled, "enabledPlugins switches "+p.key+" off", "Set that entry to true."))
		case market != "" && by.Bool(), enabled && (market == "" || !listed):
		default:
			p.off = &evidence.Obstacle{
				Cause: evidence.TurnedOff, Effect: evidence.Disabled, Command: command,
				Evidence: fmt.Sprintf("The plugin %s is not switched on.", p.key), Fix: "Run `" + command + "`.",
			}
		}
		if filepath.IsAbs(dir) && !slices.ContainsFunc(all, func(other plugin) bool { return other.key == p.key }) {
			all = append(all, p)
		}
	}
	for _, record := range gjson.Get(state.Text, "installedPlugins").Array() {
		name, market := strings.Clone(record.Get("name").Str), strings.Clone(record.Get("marketplace").Str)
		usual := filepath.Join(c.home, "installed-plugins", cmp.Or(market, "_direct"), name)
		add(name, market, cmp.Or(strings.Clone(record.Get("cache_path").Str), usual), record.Get("enabled").Bool())
	}
	markets := settings.Entries("extraKnownMarketplaces")
	for _, key := range slices.Sorted(maps.Keys(switches)) {
		name, market, _ := strings.Cut(key, "@")
		if source := markets[market].Get("source"); source.Get("source").Str == "directory" {
			add(name, market, marketEntry(shell.Abs(source.Get("path").Str, cmp.Or(place.Worktree, place.Dir), c.env.Home), name), false)
		}
	}
	return all
}

// Plugins implements agents.PluginLister.
func (a *Agent) Plugins(search *discover.Search) (plugins []agents.Plugin) {
	for _, p := range a.configuration().plugins(search.Here()) {
		plugins = append(plugins, agents.InstalledPlugin(a.Title(), p.key, p.name, p.dir, "the folders that its manifest names, or else its skills folder"))
	}
	return plugins
}

// pluginAt returns the plugin in a folder, or the named one of the marketplace there.
func pluginAt(dir, entry string) (p plugin, found bool) {
	if from := marketEntry(dir, entry); from != "" {
		return plugin{key: entry + "@" + manifest(dir, "marketplace.json").Get("name").Str, name: entry, dir: from}, true
	}
	name := manifest(dir, "plugin.json").Get("name").Str
	return plugin{key: name, name: name, dir: dir}, name != "" && (entry == "" || entry == name)
}

// FindPlugin implements agents.PluginFinder.
func (*Agent) FindPlugin(dir, entry string) (bool, error) {
	_, found := pluginAt(dir, entry)
	return found, nil
}

// CheckManifests implements agents.ManifestChecker. It finds plugins, and does not judge their manifests.
func (*Agent) CheckManifests(dirs, _ []string) (plugins []evidence.PluginFolder, _ []evidence.Obstacle) {
	for _, dir := range dirs {
		if p, found := pluginAt(dir, ""); found && !strings.HasSuffix(dir, "/.github/plugin") && !strings.HasSuffix(dir, "-plugin") {
			plugins = append(plugins, evidence.PluginFolder{Name: p.name, Dir: dir, Skills: p.folders("skills")})
		}
	}
	return plugins, nil
}
