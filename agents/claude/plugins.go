package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// folderMarket is the marketplace of a plugin that lies in the user's skills folder.
const folderMarket = "@skills-dir"

// plugin is one that the client would load if it is enabled.
type plugin struct {
	// key is name@marketplace.
	key, dir string
	// declared is what its marketplace entry says of it.
	declared gjson.Result
	// installed is when this version arrived.
	installed time.Time
}

func (d *discovery) manifest(dir string) gjson.Result {
	return gjson.Parse(d.readJSON(filepath.Join(dir, ".claude-plugin", "plugin.json")))
}

func (d *discovery) findFolderPlugins(root string) {
	entries, _ := os.ReadDir(root) // the walk for skills has reported any error
	for _, entry := range entries {
		dir := filepath.Join(root, entry.Name())
		if manifest := d.manifest(dir); manifest.Exists() {
			d.folderPlugins = append(d.folderPlugins, plugin{key: cmp.Or(manifest.Get("name").Str, entry.Name()) + folderMarket, dir: dir})
		}
	}
}

// installedPlugins follows the install records. The cache is never searched: old versions linger there.
func (d *discovery) installedPlugins() []plugin {
	dir := filepath.Join(d.home, "plugins")
	markets := gjson.Parse(d.readJSON(filepath.Join(dir, "known_marketplaces.json"))).Map()
	var plugins []plugin
	for key, installs := range gjson.Get(d.readJSON(filepath.Join(dir, "installed_plugins.json")), "plugins").ForEach {
		records := installs.Array()
		if len(records) == 0 {
			continue
		}
		fit := func(record gjson.Result) int {
			switch project := record.Get("projectPath").Str; {
			case project == "":
				return 1
			case d.search.Atlas.Locate(project).Project == d.search.Here().Project:
				return 2
			}
			return 0
		}
		record := slices.MaxFunc(records, func(a, b gjson.Result) int { return fit(a) - fit(b) })
		p := plugin{key: key.Str, dir: filepath.Clean(record.Get("installPath").Str), declared: record.Get("entryDeclarations")}
		p.installed = jsonl.Time(record.Get("lastUpdated"))
		name, market, _ := strings.Cut(p.key, "@")
		d.consultMarket(&p, name, markets[market])
		if !agents.IsDir(p.dir) {
			d.complain(p.dir, fmt.Errorf("the plugin %s is installed here, but the folder is gone; install it again", p.key))
			continue
		}
		plugins = append(plugins, p)
	}
	return plugins
}

// consultMarket applies the plugin's marketplace entry, which older clients do not copy into the record.
func (d *discovery) consultMarket(p *plugin, name string, market gjson.Result) {
	inFolder, location := market.Get("source.source").Str == "directory", market.Get("installLocation").Str
	if location == "" || !inFolder && p.declared.Exists() {
		return
	}
	if entry := marketEntry(location, name); entry.Exists() {
		p.declared = entry
		// A relative source in a folder marketplace is read in place, not from the cache.
		if source := entry.Get("source").Str; inFolder && source != "" && agents.IsDir(filepath.Join(location, source)) {
			p.dir = filepath.Join(location, source)
		}
	}
}

// marketEntry returns what the marketplace in a folder says of a plugin.
func marketEntry(location, name string) gjson.Result {
	text, _ := agents.ReadFile(filepath.Join(location, ".claude-plugin", "marketplace.json")) // the installed copy then serves
	for _, entry := range gjson.Get(text, "plugins").ForEach {
		if entry.Get("name").Str == name {
			return entry
		}
	}
	return gjson.Result{}
}

func (d *discovery) addPlugins() {
	enabled := d.settingsAt(d.search.Here()).entries("enabledPlugins")
	for _, p := range append(d.installedPlugins(), d.folderPlugins...) {
		first := len(d.inventory.Skills)
		manifest := d.manifest(p.dir)
		d.loadPlugin(p, manifest)
		key, _, _ := strings.Cut(p.key, "@")
		prefix := cmp.Or(manifest.Get("name").Str, key) + ":"
		off, isOff := d.switchedOff(p, enabled[p.key])
		for i := first; i < len(d.inventory.Skills); i++ {
			skill := &d.inventory.Skills[i]
			adopt(skill, p, prefix)
			if isOff {
				skill.Obstruct(off)
			}
		}
	}
	// Switched-off plugins and old versions leave files that logs name; they are all of this kind.
	d.inventory.Roots = append(d.inventory.Roots, evidence.Root{Path: filepath.Join(d.home, "plugins"), Source: evidence.SourcePlugin})
}

func (d *discovery) loadPlugin(p plugin, manifest gjson.Result) {
	paths := func(key string) []string {
		var found []string
		for _, value := range append(manifest.Get(key).Array(), p.declared.Get(key).Array()...) {
			if value.Str != "" {
				found = append(found, filepath.Join(p.dir, value.Str))
			}
		}
		// An entry that is not strict and lists its parts loads only those.
		if strict := p.declared.Get("strict"); !strict.Exists() || strict.Bool() || !p.declared.Get(key).Exists() {
			found = slices.Insert(found, 0, filepath.Join(p.dir, key))
		}
		return found
	}
	var found []skillfile.Found
	for _, dir := range paths("skills") {
		if file := filepath.Join(dir, evidence.SkillFile); agents.Exists(file) {
			found = append(found, skillfile.Found{Path: file})
		} else {
			found = append(found, skillfile.Walk(dir, layout, d.complain)...)
		}
	}
	if file := filepath.Join(p.dir, evidence.SkillFile); agents.Exists(file) {
		found = append(found, skillfile.Found{Path: file})
	}
	// A manifest may list a skill that the default folder has too, or has too deep.
	slices.SortStableFunc(found, func(a, b skillfile.Found) int { return cmp.Or(strings.Compare(a.Path, b.Path), int(a.Fault-b.Fault)) })
	found = slices.CompactFunc(found, func(a, b skillfile.Found) bool { return a.Path == b.Path })
	if manifest.Get("skills").Exists() || p.declared.Get("skills").Exists() {
		// An author who lists skills has left the deeper ones out on purpose.
		found = slices.DeleteFunc(found, func(f skillfile.Found) bool { return f.Fault == skillfile.TooDeep })
	}
	d.search.Add(&d.inventory, d, evidence.Root{Path: filepath.Join(p.dir, "skills"), Source: evidence.SourcePlugin}, found)

	commands := paths("commands")
	if len(commands) > 1 {
		commands = commands[1:] // listed commands replace the default folder
	}
	for _, path := range commands {
		d.loadCommands(evidence.Root{Path: path, Source: evidence.SourcePlugin})
	}
	if !evidence.Within(p.dir, filepath.Join(d.home, "plugins")) {
		d.inventory.Roots = append(d.inventory.Roots, evidence.Root{Path: p.dir, Source: evidence.SourcePlugin})
	}
}

// adopt gives a skill its plugin's prefix. The bare name still calls it.
func adopt(skill *evidence.Skill, p plugin, prefix string) {
	if skill.Folder() == p.dir {
		// The folder of a plugin's only skill is named after a version.
		skill.Name, skill.Aliases = append(skill.Aliases, strings.TrimSuffix(prefix, ":"))[0], nil
	}
	aliases := append(slices.Clone(skill.Aliases), skill.Name)
	for _, alias := range skill.Aliases {
		aliases = append(aliases, prefix+alias)
	}
	skill.Name, skill.Aliases, skill.Plugin, skill.Installed = prefix+skill.Name, aliases, p.key, p.installed
	// A fault that cost it its description also keeps a plugin's skill off the listing.
	if lacking := skill.Obstacle(evidence.Degraded); lacking != nil && skill.Folder() != "" {
		o := *lacking
		o.Effect, o.Evidence = evidence.Unlisted, o.Evidence+" A plugin's skill without a description is not listed at all."
		skill.Obstacles = nil
		skill.Obstruct(o)
	}
}

// switchedOff says why a plugin is not enabled in the current project, if it is not.
func (d *discovery) switchedOff(p plugin, state setting) (evidence.Obstacle, bool) {
	if state.Bool() || state.layer == nil && strings.HasSuffix(p.key, folderMarket) {
		return evidence.Obstacle{}, false
	}
	fix := fmt.Sprintf("Run `claude plugin enable %s`.", evidence.ShellWord(p.key))
	o := evidence.Obstacle{
		Cause: evidence.TurnedOff, Effect: evidence.Disabled, File: filepath.Join(d.home, "settings.json"),
		Evidence: fmt.Sprintf("The plugin %s is installed, but no settings file has it under enabledPlugins.", p.key), Fix: fix,
	}
	if state.layer != nil {
		o = state.obstacle(evidence.TurnedOff, evidence.Disabled, fmt.Sprintf("enabledPlugins sets %q to false", p.key), "Set it to true there.")
	}
	for _, other := range d.starts[1:] {
		if o.Project == "" && d.settingsAt(other).entries("enabledPlugins")[p.key].Bool() {
			o.Cause, o.Effect, o.Project = evidence.OtherProject, evidence.Conditional, d.search.Here().Project
			o.Evidence = fmt.Sprintf("The plugin %s is enabled in %s, and not in this project.", p.key, other.Project)
		}
	}
	return o, true
}
