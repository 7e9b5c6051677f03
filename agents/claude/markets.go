package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// market is a marketplace: a list of plugins, in a clone or in a folder of the user's.
type market struct {
	name, dir string
	// inPlace is set if its plugins are read where they lie, and not from the cache.
	inPlace bool
	file    object
	// entries has the first entry of each name.
	entries map[string]gjson.Result
	// faults keep the client from using it at all.
	faults []evidence.Obstacle
}

func readMarket(name, dir, file string) *market {
	m := &market{name: name, dir: dir, entries: map[string]gjson.Result{}}
	if m.file, m.faults = readObject(file); m.file.fields != nil {
		m.faults = m.file.check(marketRules())
	}
	for _, value := range slices.Backward(m.file.fields["plugins"].Array()) {
		m.entries[value.Get("name").Str] = value
	}
	m.faults = fatal(m.faults, "So Claude Code refuses the marketplace, and loads none of its plugins.")
	return m
}

// entry returns what the marketplace says of a plugin, and what is wrong with that.
func (m *market) entry(name string) (object, []evidence.Obstacle) {
	if value, ok := m.entries[name]; ok {
		return m.entryAt(value)
	}
	return object{}, nil
}

func (m *market) entryAt(value gjson.Result) (object, []evidence.Obstacle) {
	entry := m.file.child(value)
	return entry, fatal(entry.check(entryRules(m.pluginRoot() != "")), "So Claude Code cannot use this entry of the marketplace.")
}

func (m *market) pluginRoot() string { return m.file.fields["metadata"].Get("pluginRoot").Str }

// sourceDir is the folder in the marketplace that an entry names, or empty for a plugin that is fetched from elsewhere.
func (m *market) sourceDir(entry *object) string {
	source := entry.fields["source"].Str
	if source == "" {
		return ""
	} else if source[0] != '.' {
		source = filepath.Join(m.pluginRoot(), source)
	}
	return filepath.Join(m.dir, source)
}

// offer returns a plugin as an install would get it, or nil if its files are not in the marketplace.
func (m *market) offer(entry object) *plugin {
	p := &plugin{key: entry.fields["name"].Str + "@" + m.name, dir: m.sourceDir(&entry), entry: entry, bound: m.dir, managed: !m.inPlace, market: m}
	if !evidence.Within(p.dir, m.dir) || !disk.IsDir(p.dir) {
		return nil
	}
	p.inspect()
	return p
}

// offered returns the copy of an installed plugin that its marketplace has now, or nil.
func (p *plugin) offered() *plugin {
	if p.market == nil {
		return nil
	}
	name, _, _ := strings.Cut(p.key, "@")
	if entry, faults := p.market.entry(name); len(faults) == 0 {
		return p.market.offer(entry)
	}
	return nil
}

// update says how to get the offered copy. The client copies each version once, so that a change without a new version never arrives.
func (p *plugin) update(offered *plugin) (fix, command string) {
	scope := "--scope=" + cmp.Or(p.record.Get("scope").Str, "user")
	if version := cmp.Or(offered.manifest.fields["version"].Str, offered.entry.fields["version"].Str); version == "" || version != p.record.Get("version").Str {
		return "Update the plugin.", pluginCommand("update", p.key, scope)
	}
	return "Its version has not changed, so uninstall the plugin and install it again.",
		pluginCommand("uninstall", p.key, scope, "--keep-data") + " && " + pluginCommand("install", p.key, scope)
}

// openMarket reads the marketplace that a record of known_marketplaces.json or extraKnownMarketplaces describes.
func (in *installs) openMarket(name string) *market {
	known := in.known[name]
	kind, path := known.Get("source.source").Str, known.Get("source.path").Str
	dir := in.onThisMachine(known.Get("installLocation").Str)
	file := marketPath(dir)
	switch {
	case kind == "directory":
		dir = cmp.Or(dir, path)
		file = marketPath(dir)
	case kind == "file":
		dir, file = cmp.Or(dir, filepath.Dir(filepath.Dir(path))), path
	case dir == "":
		return &market{name: name}
	case !disk.IsDir(dir):
		file = dir // one that was fetched from a URL is a single file
	case path != "" && disk.Exists(filepath.Join(dir, path)):
		file = filepath.Join(dir, path)
	}
	m := readMarket(name, dir, file)
	m.inPlace = (kind == "directory" || kind == "file") && !evidence.Within(dir, in.dir)
	return m
}

// unlisted says why the marketplace of a plugin does not vouch for it, or is nil. The client then does not load even an installed copy.
func (in *installs) unlisted(p *plugin, entry *object) *evidence.Obstacle {
	m := p.market
	o := evidence.Obstacle{Cause: evidence.BadPlugin, Effect: evidence.Rejected, File: cmp.Or(m.file.path, in.knownPath())}
	o.Fix, o.Command = "Fetch the marketplace again. If that does not help, tell its author.", pluginCommand("marketplace", "update", m.name)
	name, _, _ := strings.Cut(p.key, "@")
	switch renamed := m.file.fields["renames"].Get(gjson.Escape(name)).Str; {
	case m.dir == "" && in.damaged(in.knownPath()):
		o.Evidence = fmt.Sprintf("The list of marketplaces is not valid JSON, so Claude Code does not load the plugin %s.", p.key)
		o.Fix, o.Command = "Restore that file from a backup. Until it is valid, `claude plugin marketplace add` fails too.", ""
	case m.dir == "":
		o.Evidence = fmt.Sprintf("Claude Code has not fetched the marketplace %s, and does not load the plugin %s until it has.", m.name, p.key)
		o.Fix, o.Command = "Add the marketplace with `claude plugin marketplace add`, and its repository or folder.", ""
		// It may fetch one that the settings declare, or its own, by itself.
		if o.Untested = in.known[m.name].Exists() || !disk.Exists(in.knownPath()); o.Untested {
			o.Effect = evidence.Degraded
		}
	case !m.file.exists():
		o.Evidence = fmt.Sprintf("The marketplace %s is gone from %s, and Claude Code does not load the plugin %s without it.", m.name, m.dir, p.key)
		if o.File = marketPath(m.dir); m.inPlace {
			o.Fix, o.Command = "Put that folder back, or add it where it is now with `claude plugin marketplace add`.", ""
		}
	case len(m.faults) > 0 && m.inPlace:
		return &m.faults[0]
	case len(m.faults) > 0:
		o.Line, o.Evidence = m.faults[0].Line, m.faults[0].Evidence
	case entry.exists():
		return nil
	case renamed != "":
		o.Evidence = fmt.Sprintf("The marketplace %s has renamed the plugin %s to %s.", m.name, name, renamed)
		o.Fix, o.Command = "Install it under its new name.", pluginCommand("install", renamed+"@"+m.name)
	default:
		o.Evidence = fmt.Sprintf("The marketplace %s does not name the plugin %s, so Claude Code does not load it.", m.name, name)
		o.Fix = "Fetch the marketplace again. If it has dropped the plugin, uninstall that, and install whatever replaces it."
	}
	return &o
}

// missingSource is the fault of an entry whose folder is not in the marketplace.
func (m *market) missingSource(entry *object) []evidence.Obstacle {
	source := entry.fields["source"]
	return []evidence.Obstacle{entry.fault(source, fmt.Sprintf("the source %s of the plugin %s is no folder in the marketplace", wording.Excerpt(source.Str, 80), entry.fields["name"].Str),
		"Correct the path. It starts at the folder that holds .claude-plugin.")}
}
