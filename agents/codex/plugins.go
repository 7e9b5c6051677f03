package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

func (a *Agent) pluginCache() string { return filepath.Join(a.home, "plugins", "cache") }

// FindPlugin implements agents.PluginFinder.
func (*Agent) FindPlugin(dir, entry string) (bool, error) {
	m := readManifest(dir)
	return m.name != "" && (entry == "" || entry == m.name), nil
}

// addPlugins adds the installed plugins, and any that the search is to take as installed.
func (d *discovery) addPlugins() {
	var added string
	if adding := d.search.Adding; adding != nil && adding.Plugin != "" {
		added = readManifest(adding.Plugin).name + "@"
		d.inventory.AddedPlugin = added + "added"
		defer d.addPlugin(d.inventory.AddedPlugin, adding.Plugin, nil)
	}
	d.eachPlugin(func(key, dir string) {
		if added == "" || !strings.HasPrefix(key, added) {
			d.addPlugin(key, dir, d.pluginOff(key, dir))
		}
	})
}

// eachPlugin visits the version in use of each plugin in the cache, which is laid out as market/plugin/version.
func (d *discovery) eachPlugin(visit func(key, dir string)) {
	for _, market := range d.folders(d.pluginCache()) {
		for _, name := range d.folders(filepath.Join(d.pluginCache(), market)) {
			dir := filepath.Join(d.pluginCache(), market, name)
			if versions := d.folders(dir); len(versions) > 0 {
				visit(name+"@"+market, filepath.Join(dir, slices.MaxFunc(versions, compareVersions)))
			}
		}
	}
}

func (d *discovery) folders(dir string) []string {
	entries, err := reach.ReadDir(dir)
	if err != nil {
		discover.AddProblem(&d.inventory, dir, err)
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && disk.IsDir(filepath.Join(dir, name)) {
			names = append(names, name)
		}
	}
	return names
}

// compareVersions orders the folders of a plugin so that the one in use is the greatest.
func compareVersions(a, b string) int {
	switch {
	case a == "local":
		return 1
	case b == "local":
		return -1
	case semver.IsValid("v"+a) && semver.IsValid("v"+b):
		return semver.Compare("v"+a, "v"+b)
	}
	return strings.Compare(a, b)
}

// addPlugin adds a plugin's skills. Obstacle is nil if it is switched on.
func (d *discovery) addPlugin(key, dir string, obstacle *evidence.Obstacle) {
	m := readManifest(dir)
	name, _, _ := strings.Cut(key, "@")
	refusal := func(what string) *evidence.Obstacle {
		return &evidence.Obstacle{
			Cause: evidence.BadPlugin, Effect: evidence.Rejected, File: m.path, Evidence: what,
			Fix: fmt.Sprintf("Have that corrected in the plugin's source, then run `%s`.", wording.ShellCommand("codex", "plugin", "add", key)),
		}
	}
	if m.fault != "" {
		obstacle = cmp.Or(obstacle, refusal(fmt.Sprintf("Codex does not load the plugin %s, because %s.", key, m.fault)))
	}
	add := func(root string, layout skillfile.Layout, obstacle *evidence.Obstacle) []evidence.Skill {
		skills := d.collectAs(evidence.Root{Path: root, Source: evidence.SourcePlugin}, layout)
		for i := range skills {
			skills[i].Plugin, skills[i].Name = key, cmp.Or(m.name, name)+":"+skills[i].Name
		}
		discover.AddToAll(skills, obstacle)
		return skills
	}
	usual := filepath.Join(dir, "skills")
	if m.portable {
		skills, inside := add(usual, skillfile.Layout{Depth: 1}, obstacle), skillfile.RealPath(dir)
		for i := range skills {
			if skills[i].Loads() && !evidence.Within(skills[i].RealPath, inside) {
				skills[i].AddObstacle(*refusal("It is a link that leads out of its plugin, which Codex does not follow in an Agent Plugins plugin."))
			}
		}
		return
	}
	first, commands := len(d.inventory.Skills), 0
	if converted := filepath.Join(dir, convertedCommands); disk.IsDir(converted) {
		commands = len(add(converted, layout, obstacle))
	}
	switch {
	case len(m.roots) == 0:
		add(usual, layout, obstacle)
	case !slices.ContainsFunc(m.roots, disk.IsDir):
		add(usual, layout, cmp.Or(obstacle, refusal(fmt.Sprintf("The manifest of the plugin %s sends Codex to %s for its skills, which is no folder.", key, m.roots[0]))))
	default:
		for _, root := range m.roots {
			add(root, layout, obstacle)
		}
	}
	shadowCommands(d.inventory.Skills[first:][:commands], d.inventory.Skills[first+commands:])
}

// shadowCommands marks each converted command that has the name of one of the plugin's own skills.
func shadowCommands(commands, own []evidence.Skill) {
	for i := range commands {
		if j := slices.IndexFunc(own, func(s evidence.Skill) bool { return s.Name == commands[i].Name && s.Loads() }); j >= 0 {
			commands[i].AddObstacle(evidence.Obstacle{
				Cause: evidence.ShadowedBy, Effect: evidence.Shadowed, File: own[j].Path, Fix: "None is needed.",
				Evidence: "Codex made this skill from one of the plugin's commands, and the plugin's own skill of that name wins.",
			})
		}
	}
}

// convertedCommands is where, in a plugin, Codex puts the skills that it makes of its commands on installing it.
const convertedCommands = ".codex-plugin/migrated-command-skills"

// pluginOff returns what keeps a plugin's skills out, or nil.
func (d *discovery) pluginOff(key, dir string) *evidence.Obstacle {
	if off := d.here.switchedOff(func(l *layer) *bool { return l.Features.Plugins }); off != nil {
		o := off.turnedOff("The plugins feature is switched off.", "Set features.plugins = true there.", "features", "plugins")
		if off.path == d.configPath() {
			o.Command = "codex features enable plugins"
		}
		return &o
	}
	if off := d.here.switchedOff(func(l *layer) *bool { return l.Plugins[key].Enabled }); off != nil {
		o := off.turnedOff(fmt.Sprintf("The plugin %s is switched off.", key), "Set enabled = true for it.", key, "enabled")
		if off.path == d.configPath() {
			o = discover.Switchable(o, key)
		}
		return cmp.Or(d.enabledInVain(key), &o)
	}
	if refused := d.marketRefused(key); refused != nil {
		return refused
	}
	configured := slices.ContainsFunc(d.here, func(l *layer) bool { _, ok := l.Plugins[key]; return ok })
	// Plugins installed through an account are switched on there, and config.toml does not name them.
	listed := d.search.Listing != nil && slices.ContainsFunc(d.search.Listing.Entries, func(e evidence.Entry) bool { return evidence.Within(e.Path, filepath.Dir(dir)) })
	if configured || listed || strings.HasSuffix(key, "-remote") {
		return nil
	}
	return cmp.Or(d.enabledInVain(key), &evidence.Obstacle{
		Cause: evidence.TurnedOff, Effect: evidence.Disabled, File: d.configPath(),
		Evidence: fmt.Sprintf("The plugin %s is in the cache, but config.toml does not name it.", key),
		Fix:      "Install it.", Command: wording.ShellCommand("codex", "plugin", "add", key),
	})
}

// enabledInVain returns the obstacle of a plugin that only the configuration of an untrusted project switches on, or nil.
func (d *discovery) enabledInVain(key string) *evidence.Obstacle {
	for _, dir := range d.dirs {
		path := filepath.Join(dir, ".codex", "config.toml")
		if d.here.has(path) {
			continue
		}
		if l := readLayer(&evidence.Inventory{}, path); l.Plugins[key].Enabled != nil && *l.Plugins[key].Enabled {
			return &evidence.Obstacle{
				Cause: evidence.BadSettings, Effect: evidence.Disabled, File: path, Line: l.line(key),
				Evidence: fmt.Sprintf("The project switches the plugin %s on, but Codex ignores the config.toml of a project that you do not trust.", key),
				Fix:      fmt.Sprintf("If you trust the project, say so when Codex asks. Otherwise switch the plugin on in %s.", d.configPath()),
			}
		}
	}
	return nil
}

// qualify prefixes a skill's name with that of the nearest plugin above its file,
// which Codex does under the roots of users and projects too, and through links.
func (d *discovery) qualify(skill *evidence.Skill) {
	if namespace := d.namespace(filepath.Dir(cmp.Or(skill.RealPath, skill.Path))); namespace != "" {
		skill.Name = namespace + ":" + skill.Name
	}
}

func (d *discovery) namespace(dir string) string {
	kept, _ := d.namespaces.Load(dir)
	name, known := kept.(string)
	if known {
		return name
	}
	if name = readClientManifest(dir).name; name == "" && dir != filepath.Dir(dir) {
		name = d.namespace(filepath.Dir(dir))
	}
	d.namespaces.Store(dir, name)
	return name
}
