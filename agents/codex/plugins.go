package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/mod/semver"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

func (a *Agent) pluginCache() string { return filepath.Join(a.home, "plugins", "cache") }

// addPlugins adds the skills of each plugin in the cache, which is laid out as market/plugin/version.
func (d *discovery) addPlugins() {
	for _, market := range d.folders(d.pluginCache()) {
		for _, name := range d.folders(filepath.Join(d.pluginCache(), market)) {
			dir := filepath.Join(d.pluginCache(), market, name)
			if versions := d.folders(dir); len(versions) > 0 {
				d.addPlugin(name+"@"+market, filepath.Join(dir, slices.MaxFunc(versions, compareVersions)))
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

func (d *discovery) addPlugin(key, dir string) {
	var roots []string
	for _, path := range manifest(dir).Get("skills").Array() {
		if root := filepath.Join(dir, path.Str); strings.HasPrefix(path.Str, "./") && evidence.Within(root, dir) {
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		roots = []string{filepath.Join(dir, "skills")}
	}
	off := d.pluginOff(key, dir)
	for _, root := range roots {
		skills := d.collect(evidence.Root{Path: root, Source: evidence.SourcePlugin})
		for i := range skills {
			skills[i].Plugin = key
		}
		discover.AddToAll(skills, off)
	}
}

// pluginOff returns what keeps a plugin's skills out, or nil.
func (d *discovery) pluginOff(key, dir string) *evidence.Obstacle {
	if off := d.here.switchedOff(func(l *layer) *bool { return l.Features.Plugins }); off != nil {
		return new(off.turnedOff("The plugins feature is switched off.", "Run `codex features enable plugins`.", "features", "plugins"))
	}
	if off := d.here.switchedOff(func(l *layer) *bool { return l.Plugins[key].Enabled }); off != nil {
		return new(off.turnedOff(fmt.Sprintf("The plugin %s is switched off.", key), "Set enabled = true for it.", key, "enabled"))
	}
	configured := slices.ContainsFunc(d.here, func(l *layer) bool { _, ok := l.Plugins[key]; return ok })
	// Plugins installed through an account are switched on there, and config.toml does not name them.
	listed := d.search.Listing != nil && slices.ContainsFunc(d.search.Listing.Entries, func(e evidence.Entry) bool { return evidence.Within(e.Path, filepath.Dir(dir)) })
	if configured || listed || strings.HasSuffix(key, "-remote") {
		return nil
	}
	return &evidence.Obstacle{
		Cause: evidence.TurnedOff, Effect: evidence.Disabled, File: d.configPath(),
		Evidence: fmt.Sprintf("The plugin %s is in the cache, but config.toml does not name it.", key),
		Fix:      fmt.Sprintf("Run `%s`.", wording.ShellCommand("codex", "plugin", "add", key)),
	}
}

// manifest returns the plugin manifest of a folder. Codex takes Claude Code's as well.
func manifest(dir string) gjson.Result {
	for _, folder := range []string{".codex-plugin", ".claude-plugin"} {
		if text, err := disk.ReadFile(filepath.Join(dir, folder, "plugin.json")); err == nil && jsonl.Valid(text) {
			return gjson.Parse(text)
		}
	}
	return gjson.Result{}
}

// qualify prefixes a skill's name with that of the nearest plugin above its file,
// which Codex does under every root, and through links.
func (d *discovery) qualify(skill *evidence.Skill) {
	if namespace := d.namespace(filepath.Dir(cmp.Or(skill.RealPath, skill.Path))); namespace != "" {
		skill.Name = namespace + ":" + skill.Name
	}
}

func (d *discovery) namespace(dir string) string {
	name, known := d.namespaces[dir]
	if known {
		return name
	}
	if found := manifest(dir); found.IsObject() {
		name = cmp.Or(strings.TrimSpace(found.Get("name").Str), filepath.Base(dir))
	} else if parent := filepath.Dir(dir); parent != dir {
		name = d.namespace(parent)
	}
	d.namespaces[dir] = name
	return name
}
