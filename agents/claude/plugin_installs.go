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
	"example.com/st/agents/layers"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
)

// installs is the client's account of the marketplaces and plugins that it has fetched.
type installs struct {
	*discovery
	dir   string
	seeds []string
	// known has the marketplaces' records by name, and markets those that have been read.
	known   map[string]gjson.Result
	markets map[string]*market
}

func (d *discovery) recordsPath() string {
	return filepath.Join(d.pluginsDir(), "installed_plugins.json")
}

func (in *installs) knownPath() string { return filepath.Join(in.dir, "known_marketplaces.json") }

func (d *discovery) installs(here layers.Stack) *installs {
	in := &installs{discovery: d, dir: d.pluginsDir(), seeds: d.seedDirs(), known: map[string]gjson.Result{}, markets: map[string]*market{}}
	for name, declared := range here.Entries("extraKnownMarketplaces") {
		in.known[name] = declared.Result
	}
	for _, dir := range append([]string{in.dir}, in.seeds...) {
		path := filepath.Join(dir, filepath.Base(in.knownPath()))
		text := d.settings.Text(path)
		// The file is rewritten at every check for updates.
		discover.DigestSettings(&d.inventory, path, text, "@values.#.installLocation")
		for name, record := range gjson.Parse(text).ForEach {
			in.known[name.Str] = record
		}
	}
	return in
}

// damaged reports whether one of the client's records is there, and of no use.
func (in *installs) damaged(path string) bool {
	return in.settings.Text(path) == "" && disk.Exists(path)
}

func (in *installs) market(name string) *market {
	if in.markets[name] == nil {
		in.markets[name] = in.openMarket(name)
	}
	return in.markets[name]
}

// onThisMachine finds a folder of the cache or a clone whose record was written elsewhere: on the host of a container, or for a seed.
func (in *installs) onThisMachine(path string) string {
	if path == "" {
		return ""
	}
	slashed := strings.ReplaceAll(path, `\`, "/")
	at := max(strings.LastIndex(slashed, "/cache/"), strings.LastIndex(slashed, "/marketplaces/"))
	if at >= 0 && !disk.Exists(path) {
		for _, dir := range append([]string{in.dir}, in.seeds...) {
			if own := filepath.Join(dir, slashed[at:]); disk.Exists(own) {
				return own
			}
		}
	}
	return filepath.Clean(path)
}

// applies reports whether an install record holds in the current project.
func (d *discovery) applies(record gjson.Result) bool {
	if !is("project", "local")(record.Get("scope")) {
		return true
	}
	project := record.Get("projectPath").Str
	return filepath.IsAbs(project) && disk.SamePath(d.search.Projects.Locate(project).Project, d.search.Here().Project)
}

// marketPlugins returns those that the settings enable, in their order, and the other installed ones.
func (d *discovery) marketPlugins(here layers.Stack) (plugins []*plugin) {
	in, enabled := d.installs(here), here.Entries("enabledPlugins")
	records := gjson.Get(d.settings.Text(d.recordsPath()), "plugins")
	var keys []gjson.Result
	for _, l := range slices.Backward(here) {
		keys = append(keys, gjson.Get(l.Text, "enabledPlugins.@keys").Array()...)
	}
	byKey, seen := records.Map(), map[string]bool{}
	for _, key := range append(keys, records.Get("@keys").Array()...) {
		_, market, _ := strings.Cut(key.Str, "@")
		if !seen[key.Str] && !slices.Contains([]string{"@", folderMarket, inlineMarket, syncedMarket, "@builtin"}, "@"+market) &&
			(enabled[key.Str].Bool() || len(byKey[key.Str].Array()) > 0 || in.market(market).inPlace) {
			plugins = append(plugins, in.plugin(key.Str, byKey[key.Str].Array(), enabled[key.Str]))
		}
		seen[key.Str] = true
	}
	return plugins
}

// plugin finds the copy of a plugin that the client loads, or else one that shows which skills it would bring.
func (in *installs) plugin(key string, records []gjson.Result, state layers.Setting) *plugin {
	name, market, _ := strings.Cut(key, "@")
	p := &plugin{key: key, market: in.market(market), managed: true}
	entry, faults := p.market.entry(name)
	if len(faults) == 0 {
		p.entry = entry
	}
	in.pickRecord(p, records)
	source := p.market.sourceDir(&p.entry)
	switch unlisted := in.unlisted(p, &entry); {
	case unlisted != nil:
		p.obstacles = append(p.obstacles, *unlisted)
	case p.market.inPlace && source != "":
		p.record, p.managed = gjson.Result{}, false
		if disk.IsDir(source) {
			p.dir, p.bound = source, p.market.dir
		} else {
			p.obstacles = append(p.obstacles, fatal(p.market.missingSource(&entry), refusesPlugin)...)
		}
	case p.dir == "" && len(faults) > 0:
		p.managed = !p.market.inPlace
		p.obstacles = append(p.obstacles, p.forUser(faults[0]))
	case state.Bool() && (p.dir == "" || !in.applies(p.record)):
		p.obstacles = append(p.obstacles, in.notInstalled(p, state))
	}
	p.installedHere = p.dir != "" && in.applies(p.record)
	if p.dir == "" && evidence.Within(source, p.market.dir) && disk.IsDir(source) {
		p.dir, p.bound = source, p.market.dir
	}
	// What the entry said at the time of the install holds until the next update, unless the marketplace is read in place.
	if declared := p.record.Get("entryDeclarations"); declared.Exists() && !p.market.inPlace {
		p.entry = (&object{path: cmp.Or(p.market.file.path, in.recordsPath())}).child(declared)
	}
	p.inspect()
	return p
}

// pickRecord takes the first record that applies and whose folder exists, or else the nearest to that.
func (in *installs) pickRecord(p *plugin, records []gjson.Result) {
	best := -1
	for _, record := range records {
		dir, rank := in.onThisMachine(record.Get("installPath").Str), 2
		if !disk.IsDir(dir) {
			dir, rank = "", 0
		}
		if in.applies(record) {
			rank++
		}
		if rank > best {
			best, p.record, p.dir, p.bound, p.installed = rank, record, dir, dir, jsonl.Time(record.Get("lastUpdated"))
		}
	}
}

// notInstalled is the obstacle of an enabled plugin that has no install for this project. Unless only a project's shared
// settings enable it, the client installs it at its next start, and may load a copy from the cache even in that session.
func (in *installs) notInstalled(p *plugin, state layers.Setting) evidence.Obstacle {
	scope := "user"
	if state.Layer.Project != "" {
		scope = state.Layer.Name
	}
	what, gone := "is not installed", ""
	switch {
	case !in.applies(p.record):
		what += " here: its install is for another project, " + p.record.Get("projectPath").Str
	case p.record.Exists():
		gone = p.record.Get("installPath").Str
		what += ": its folder " + gone + " is gone"
	default:
		name, _, _ := strings.Cut(p.key, "@")
		for _, dir := range append([]string{in.dir}, in.seeds...) {
			if versions, _ := reach.ReadDir(filepath.Join(dir, "cache", p.market.name, name)); len(versions) > 0 {
				p.dir = filepath.Join(dir, "cache", p.market.name, name, versions[len(versions)-1].Name())
				p.bound = p.dir
			}
		}
	}
	o := state.Obstacle(evidence.NotInstalled, evidence.Disabled, fmt.Sprintf("enabledPlugins has the plugin %s, which %s", p.key, what), "Install it.")
	o.Command, o.Project = pluginCommand("install", p.key, "--scope="+scope), ""
	if gone != "" {
		o.File, o.Line = gone, 0
	}
	if scope != "project" {
		o.Evidence, o.Untested = o.Evidence+" Claude Code may install it by itself at its next start.", p.dir != ""
		if p.dir != "" && !p.record.Exists() && !in.damaged(in.recordsPath()) {
			o.Effect = evidence.Degraded
		}
	}
	return o
}
