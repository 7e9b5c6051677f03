package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/layers"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
)

// The marketplaces that the client gives the plugins which have none.
const (
	folderMarket = "@skills-dir"
	inlineMarket = "@inline"
	syncedMarket = "@synced"
)

// pluginFolders returns the folders that a variable lists. A project's settings cannot set these variables.
func (d *discovery) pluginFolders(variable string) (dirs []string) {
	trusted := append(slices.Clip(d.managed()), d.readLayer(layers.Layer{Name: "user", Path: d.settingsPath()}))
	for _, dir := range filepath.SplitList(d.variable(trusted, variable)) {
		if rest, ok := strings.CutPrefix(dir, "~/"); ok {
			dir = filepath.Join(d.env.Home, rest)
		}
		if filepath.IsAbs(dir) {
			dirs = append(dirs, filepath.Clean(dir))
		}
	}
	return dirs
}

// pluginsDir has the install records, the marketplaces' clones and the installed copies.
func (d *discovery) pluginsDir() string {
	return append(d.pluginFolders("CLAUDE_CODE_PLUGIN_CACHE_DIR"), filepath.Join(d.home, "plugins"))[0]
}

// seedDirs are read-only folders with the layout of pluginsDir, as in a container's image.
func (d *discovery) seedDirs() []string { return d.pluginFolders("CLAUDE_CODE_PLUGIN_SEED_DIR") }

// folderPlugin is a plugin that has no marketplace, and so goes by the name in its manifest.
func folderPlugin(dir, market string, root evidence.Root) *plugin {
	name, _, _ := strings.Cut(filepath.Base(dir), "~")
	p := &plugin{key: name + market, dir: dir, root: root, managed: market == syncedMarket}
	p.inspect()
	p.key = p.name + market
	return p
}

// pluginsIn returns the folders in dir that have a manifest. The client takes them in the order of the file system.
func pluginsIn(dir string) []string {
	names := namesIn(dir)
	// Nearly all are plain skills, and a stat rules them out faster than an attempt to read.
	parallel.For(len(names), func(i int) {
		hidden := names[i][0] == '.'
		names[i] = dir + "/" + names[i]
		if _, err := reach.Stat(names[i] + "/.claude-plugin/plugin.json"); hidden || err != nil {
			names[i] = ""
		}
	})
	return slices.DeleteFunc(names, func(path string) bool { return path == "" })
}

func (d *discovery) findFolderPlugins(root evidence.Root) {
	for _, dir := range pluginsIn(root.Path) {
		d.folderPlugins = append(d.folderPlugins, folderPlugin(dir, folderMarket, root))
	}
}

// inlinePlugins are those that a variable adds to every session. It names plugins, or folders of them.
func (d *discovery) inlinePlugins() (plugins []*plugin) {
	for _, named := range d.pluginFolders(pluginDirs) {
		dirs := pluginsIn(named)
		if slices.Sort(dirs); len(dirs) == 0 || disk.Exists(manifestPath(named)) {
			dirs = []string{named}
		}
		for _, dir := range dirs {
			plugins = append(plugins, folderPlugin(dir, inlineMarket, evidence.Root{}))
		}
	}
	return plugins
}

// syncedPlugins are those of the user's claude.ai accounts. Each account has a folder, except in a
// cloud session. An update of a plugin arrives beside it, as name~g2, name~g3 and so on.
func (d *discovery) syncedPlugins(here layers.Stack) (plugins []*plugin) {
	top := filepath.Join(d.pluginsDir(), "synced")
	dirs := pluginsIn(top)
	accounts, _ := reach.ReadDir(top) // most homes have none
	for _, account := range accounts {
		if dir := filepath.Join(top, account.Name()); account.Name()[0] != '.' && !slices.Contains(dirs, dir) {
			dirs = append(dirs, pluginsIn(dir)...)
		}
	}
	generation := func(dir string) int {
		_, suffix, _ := strings.Cut(filepath.Base(dir), "~g")
		n, _ := strconv.Atoi(suffix) // the first has no number
		return n
	}
	if len(dirs) == 0 {
		return nil
	}
	organization := d.login().Get("organizationUuid").Str
	// foreign is 1 for a plugin of an organization other than the one signed in to.
	foreign := func(dir string) int {
		return slices.Index([]bool{filepath.Dir(dir) == top || strings.HasPrefix(dir, top+"/"+organization), true}, true)
	}
	slices.SortFunc(dirs, func(a, b string) int {
		return cmp.Or(foreign(a)-foreign(b), generation(b)-generation(a), strings.Compare(a, b))
	})
	for _, dir := range dirs {
		p := folderPlugin(dir, syncedMarket, evidence.Root{})
		if set := here.Get(syncPluginsKey); set.Off() {
			p.obstacles = append(p.obstacles, set.Obstacle(evidence.Gated, evidence.Disabled, syncPluginsKey+" is false", "Remove that entry."))
		} else if foreign(dir) == 1 {
			p.obstacles = append(p.obstacles, evidence.Obstacle{
				Cause: evidence.Gated, Effect: evidence.Conditional, File: dir,
				Evidence: "Its plugin was synced from a claude.ai account other than the one in use.", Fix: "Sign in to that account with /login to have it.",
			})
		}
		for i := range p.obstacles {
			p.obstacles[i].Untested = true
		}
		if !slices.ContainsFunc(plugins, func(newer *plugin) bool { return newer.key == p.key }) {
			plugins = append(plugins, p)
		}
	}
	return plugins
}

const syncPluginsKey = "syncClaudeAiPlugins"

// login is the claude.ai account that the client is signed in to, if any.
func (d *discovery) login() gjson.Result { return gjson.Get(d.state(), "oauthAccount") }

// synced reports whether the plugin comes from an account, which no test of the real client can have.
func (p *plugin) synced() bool { return strings.HasSuffix(p.key, syncedMarket) }
