package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// installedPlugins follows the install records. The cache is never searched: old versions linger there.
func (d *discovery) installedPlugins() []plugin {
	dir := d.pluginsDir()
	markets := d.markets()
	var plugins []plugin
	for key, installs := range gjson.Get(d.settings.Text(filepath.Join(dir, "installed_plugins.json")), "plugins").ForEach {
		records := installs.Array()
		if len(records) == 0 {
			continue
		}
		fit := func(record gjson.Result) int {
			switch project := record.Get("projectPath").Str; {
			case project == "":
				return 1
			case d.search.Projects.Locate(project).Project == d.search.Here().Project:
				return 2
			}
			return 0
		}
		record := slices.MaxFunc(records, func(a, b gjson.Result) int { return fit(a) - fit(b) })
		p := plugin{key: key.Str, dir: filepath.Clean(record.Get("installPath").Str), declared: record.Get("entryDeclarations")}
		p.installed = jsonl.Time(record.Get("lastUpdated"))
		name, market, _ := strings.Cut(p.key, "@")
		d.applyMarketEntry(&p, name, markets[market])
		if !disk.IsDir(p.dir) {
			d.addProblem(p.dir, fmt.Errorf("the plugin %s is installed here, but the folder is gone; install it again", p.key))
			continue
		}
		plugins = append(plugins, p)
	}
	return plugins
}

// applyMarketEntry applies the plugin's marketplace entry, which older clients do not copy into the record.
func (d *discovery) applyMarketEntry(p *plugin, name string, market gjson.Result) {
	inFolder, location := market.Get("source.source").Str == "directory", market.Get("installLocation").Str
	if location == "" || !inFolder && p.declared.Exists() {
		return
	}
	if entry := marketEntry(location, name); entry.Exists() {
		p.declared = entry
		// A relative source in a folder marketplace is read in place, not from the cache.
		if source := entry.Get("source").Str; inFolder && source != "" && disk.IsDir(filepath.Join(location, source)) {
			p.dir = filepath.Join(location, source)
		}
	}
}

// marketEntry returns what the marketplace in a folder says of a plugin.
func marketEntry(location, name string) gjson.Result {
	text, _ := disk.ReadFile(filepath.Join(location, ".claude-plugin", "marketplace.json")) // the installed copy then serves
	for _, entry := range gjson.Get(text, "plugins").ForEach {
		if entry.Get("name").Str == name {
			return entry
		}
	}
	return gjson.Result{}
}

// FindStrays implements agents.StrayFinder. The client copies a plugin into its cache
// once for each version, so a skill that was added without a new version never arrives.
func (a *Agent) FindStrays(search *discover.Search) []evidence.Skill {
	d := a.discovery(search)
	markets := d.markets()
	enabled := d.settingsAt(search.Here()).Entries("enabledPlugins")
	var skills []evidence.Skill
	for _, p := range d.installedPlugins() {
		name, market, _ := strings.Cut(p.key, "@")
		clone := markets[market].Get("installLocation").Str
		if clone == "" || !enabled[p.key].Bool() || p.declared.Get("skills").Exists() {
			continue
		}
		source := marketEntry(clone, name).Get("source").Str
		if source == "" || filepath.Join(clone, source) == p.dir {
			continue
		}
		for _, found := range skillfile.Walk(filepath.Join(clone, source, "skills"), layout, d.addProblem) {
			folder := filepath.Base(filepath.Dir(found.Path))
			if found.Fault != skillfile.NoFault || disk.Exists(filepath.Join(p.dir, "skills", folder)) {
				continue
			}
			skills = append(skills, evidence.Skill{
				Agent: a.Name(), Name: cmp.Or(d.manifest(p.dir).Get("name").Str, name) + ":" + folder, Source: evidence.SourcePlugin, Plugin: p.key, Path: found.Path,
				Obstacles: []evidence.Obstacle{{
					Cause: evidence.StaleCopy, Effect: evidence.Disabled, File: found.Path,
					Evidence: fmt.Sprintf("The marketplace has it, but the installed copy of %s at %s does not.", p.key, p.dir),
					Fix:      "Update the plugin. If its version has not changed, uninstall it and install it again.",
					Command:  wording.ShellCommand("claude", "plugin", "update", p.key),
				}},
			})
		}
	}
	return skills
}

// markets returns the known marketplaces by name.
func (d *discovery) markets() map[string]gjson.Result {
	path := filepath.Join(d.pluginsDir(), "known_marketplaces.json")
	text := d.settings.Text(path)
	// The file is rewritten at every check for updates.
	discover.DigestSettings(&d.inventory, path, text, "@values.#.installLocation")
	return gjson.Parse(text).Map()
}
