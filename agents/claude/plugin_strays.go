package claude

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/evidence"
)

// FindStrays implements agents.StrayFinder: the skills that a marketplace has added to an installed plugin.
func (a *Agent) FindStrays(search *discover.Search) (skills []evidence.Skill) {
	d := a.discovery(search)
	d.findStarts()
	for _, p := range d.plugins() {
		offered := p.offered()
		if offered == nil || offered.dir == p.dir || !p.loads() || offered.refusal() != nil {
			continue
		}
		has := p.loadable()
		for _, file := range offered.loadable() {
			folder := filepath.Base(filepath.Dir(file))
			if filepath.Dir(file) != offered.dir && !slices.ContainsFunc(has, func(own string) bool { return filepath.Base(filepath.Dir(own)) == folder }) {
				skills = append(skills, evidence.Skill{
					Agent: a.Name(), Name: p.name + ":" + folder, Source: evidence.SourcePlugin, Plugin: p.key, Path: file,
					Obstacles: []evidence.Obstacle{p.outdated(offered, file)},
				})
			}
		}
	}
	return skills
}

// loadable lists the skill files that the client takes from the plugin, if it takes the plugin.
func (p *plugin) loadable() (paths []string) {
	for _, f := range p.skillFiles(func(string, error) {}) { // the search for skills reports errors
		if p.misplaced(f) == nil {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

func (p *plugin) outdated(offered *plugin, file string) evidence.Obstacle {
	o := evidence.Obstacle{
		Cause: evidence.StaleCopy, Effect: evidence.Disabled, File: file,
		Evidence: fmt.Sprintf("The marketplace has it, but the installed copy of %s at %s does not.", p.key, p.dir),
	}
	o.Fix, o.Command = p.update(offered)
	return o
}

// Plugins implements agents.PluginLister.
func (a *Agent) Plugins(search *discover.Search) (list []agents.Plugin) {
	d := a.discovery(search)
	d.findStarts()
	d.findFolderPlugins(evidence.Root{Path: filepath.Join(a.home, "skills")})
	d.eachProjectRoot("skills", evidence.SourceProject, d.findFolderPlugins)
	installed := map[string]*plugin{}
	for _, p := range d.plugins() {
		installed[p.key] = p
		listed := agents.Plugin{Key: p.key, Name: p.name, Dir: p.dir, Explain: func(file string) evidence.Obstacle { return p.forUser(p.unread(file)) }}
		if filepath.Base(filepath.Dir(filepath.Dir(filepath.Dir(p.dir)))) == "cache" {
			listed.Versions = filepath.Dir(p.dir)
		}
		paths := slices.Concat(p.skills, p.commands)
		if i := slices.IndexFunc(paths, func(at pluginPath) bool { return at.fault != nil }); !p.loads() {
			listed.Fault = &p.obstacles[0]
		} else if i >= 0 {
			listed.Fault = new(p.forUser(*paths[i].fault))
		}
		list = append(list, listed)
	}
	in := d.installs(d.settingsAt(search.Here()))
	for _, name := range slices.Sorted(maps.Keys(in.known)) {
		m := in.market(name)
		for _, entry := range slices.Sorted(maps.Keys(m.entries)) {
			if offer, ok := m.listOffer(entry, installed, filepath.Join(in.dir, "cache", name)); ok {
				list = append(list, offer)
			}
		}
	}
	return list
}

// listOffer lists the marketplace's copy of a plugin, unless there is nothing to say of it.
func (m *market) listOffer(name string, installed map[string]*plugin, cache string) (agents.Plugin, bool) {
	key := name + "@" + m.name
	entry, faults := m.entry(name)
	offered, own := m.offer(entry), installed[key]
	missing := evidence.Obstacle{
		Cause: evidence.NotInstalled, Effect: evidence.Disabled, File: m.file.path,
		Evidence: fmt.Sprintf("The marketplace %s offers the plugin %s, which is not installed.", m.name, name), Fix: "Install it.", Command: pluginCommand("install", key),
	}
	if faults = slices.Concat(m.faults, faults); offered != nil && offered.refusal() != nil {
		faults = append(faults, *offered.refusal())
	}
	if len(faults) > 0 {
		fault := (&plugin{managed: !m.inPlace}).forUser(faults[0])
		missing.File, missing.Line, missing.Fix, missing.Command = fault.File, fault.Line, fault.Fix, ""
		missing.Evidence += " " + fault.Evidence
	}
	if offered == nil {
		// Its files are fetched from elsewhere, but an earlier install may have left some.
		return agents.Plugin{Key: key, Name: name, Dir: filepath.Join(cache, name), Fault: &missing, Explain: func(string) evidence.Obstacle { return missing }}, own == nil && name != ""
	}
	return agents.Plugin{Key: key, Name: offered.name, Dir: offered.dir, Explain: func(file string) evidence.Obstacle {
		switch {
		case !slices.Contains(offered.loadable(), file):
			return offered.forUser(offered.unread(file))
		case own != nil && own.dir != "":
			return own.outdated(offered, file)
		}
		return missing
	}}, true
}
