package codex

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
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// skillFolders says where in a plugin Codex looks.
const skillFolders = "the folders that its manifest names, or else from its skills folder"

// Plugins implements agents.PluginLister.
func (a *Agent) Plugins(search *discover.Search) (plugins []agents.Plugin) {
	d, installed := a.discovery(search), map[string]string{}
	d.eachPlugin(func(key, dir string) {
		name := cmp.Or(readManifest(dir).name, filepath.Base(filepath.Dir(dir)))
		p := agents.InstalledPlugin(a.Title(), key, name, dir, skillFolders)
		p.Versions, installed[key] = filepath.Dir(dir), dir
		plugins = append(plugins, p)
	})
	markets := d.markets()
	for _, name := range slices.Sorted(maps.Keys(markets)) {
		for _, o := range a.offers(name, markets[name]) {
			plugins = append(plugins, o.list(a.Title(), installed[o.key]))
		}
	}
	return plugins
}

// offer is a plugin whose files lie in a marketplace on this machine.
type offer struct {
	// file is the marketplace's list of plugins.
	key, dir, file string
	manifest       manifest
}

// offers lists the plugins that can be installed from a marketplace's own folder.
func (a *Agent) offers(name string, from market) (offers []offer) {
	root := filepath.Join(a.home, ".tmp", "marketplaces", name)
	if from.Type == "local" {
		root = from.Source
	}
	for _, folder := range []string{".agents/plugins", ".claude-plugin"} {
		file := filepath.Join(root, folder, "marketplace.json")
		text, err := disk.ReadFile(file)
		if err != nil {
			continue
		}
		for _, entry := range gjson.Get(text, "plugins").Array() {
			source := entry.Get("source")
			if source.Get("source").Str == "local" {
				source = source.Get("path")
			}
			o := offer{key: entry.Get("name").Str + "@" + name, dir: filepath.Join(root, source.Str), file: file}
			if !strings.HasPrefix(source.Str, "./") || !evidence.Within(o.dir, filepath.Clean(root)) || entry.Get("policy.installation").Str == "NOT_AVAILABLE" {
				continue
			}
			// Codex makes a manifest of the entry for a plugin that has none.
			if o.manifest = readManifest(o.dir); !disk.Exists(o.manifest.path) {
				o.manifest = parseClientManifest(o.dir, entry.Raw)
			}
			offers = append(offers, o)
		}
		break
	}
	return offers
}

// list describes the offer for a search. Installed is the folder of the copy in use, if there is one.
func (o offer) list(title, installed string) agents.Plugin {
	name, market, _ := strings.Cut(o.key, "@")
	p := agents.InstalledPlugin(title, o.key, cmp.Or(o.manifest.name, name), o.dir, skillFolders)
	missing := evidence.Obstacle{
		Cause: evidence.NotInstalled, Effect: evidence.Disabled, File: o.file, Command: wording.ShellCommand("codex", "plugin", "add", o.key),
		Evidence: fmt.Sprintf("The marketplace %s offers the plugin %s, which is not installed.", market, name), Fix: "Install it.",
	}
	if installed != "" {
		missing.Cause, missing.Fix = evidence.StaleCopy, "Install the plugin again."
		missing.Evidence = fmt.Sprintf("The marketplace has it, but the installed copy of %s at %s does not.", o.key, installed)
	}
	if o.manifest.fault != "" {
		missing.Evidence += fmt.Sprintf(" Codex refuses the marketplace's copy, because %s.", o.manifest.fault)
		missing.File, missing.Fix, missing.Command = cmp.Or(o.manifest.path, o.file), "Have that corrected in the plugin's source, then install it.", ""
	}
	unread := p.Explain
	p.Explain = func(file string) evidence.Obstacle {
		if o.reads(file) {
			return missing
		}
		return unread(file)
	}
	return p
}

// reads reports whether the file lies in one of the plugin's folders of skills.
func (o offer) reads(file string) bool {
	usual := filepath.Join(o.dir, "skills")
	switch {
	case o.manifest.portable:
		return filepath.Dir(filepath.Dir(file)) == usual
	case len(o.manifest.roots) == 0:
		return evidence.Within(file, usual)
	}
	return slices.ContainsFunc(o.manifest.roots, func(root string) bool { return evidence.Within(file, root) })
}
