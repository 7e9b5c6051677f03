package claude

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// CheckManifests implements agents.ManifestChecker.
func (*Agent) CheckManifests(dirs, files []string) (folders []evidence.PluginFolder, faults []evidence.Obstacle) {
	var plugins []*plugin
	for _, dir := range dirs {
		offered, own := checkMarket(dir)
		plugins, faults = append(plugins, offered...), append(faults, own...)
		if disk.Exists(manifestPath(dir)) && !slices.ContainsFunc(plugins, func(p *plugin) bool { return p.dir == dir }) {
			plugins = append(plugins, folderPlugin(dir, "", evidence.Root{}))
		}
		if disk.IsDir(dir + commandsFolder) {
			folders = append(folders, evidence.PluginFolder{Dir: dir + commandsFolder, Commands: commandNames([]pluginPath{{path: dir + commandsFolder}})})
		}
	}
	for _, p := range plugins {
		folder := evidence.PluginFolder{Name: p.name, Dir: p.dir, Refused: p.refusal() != nil, Commands: commandNames(p.commands)}
		// The search for files has reported any error.
		for _, f := range p.skillFiles(func(string, error) {}) {
			if f.Fault == skillfile.NoFault || f.Fault == skillfile.TooDeep {
				folder.Skills = append(folder.Skills, f.Path)
			}
		}
		folders = append(folders, folder)
		// A file in a plugin within this one is that plugin's.
		own := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			return !evidence.Within(file, p.dir) ||
				slices.ContainsFunc(plugins, func(inner *plugin) bool { return len(inner.dir) > len(p.dir) && evidence.Within(file, inner.dir) })
		})
		for _, fault := range p.lint(own) {
			if !slices.Contains(faults, fault) { // plugins may share a folder
				faults = append(faults, fault)
			}
		}
	}
	return folders, faults
}

// commandNames names the commands at some paths, by their files.
func commandNames(paths []pluginPath) map[string]string {
	names := map[string]string{}
	for _, at := range paths {
		if at.fault == nil && !at.fields.Get("content").Exists() {
			found, base, _ := commandFiles(at.path)
			for _, f := range found {
				names[f.Path] = cmp.Or(at.name, commandName(&evidence.Skill{Path: f.Path}, base))
			}
		}
	}
	return names
}

// checkMarket checks the marketplace in a folder, if there is one, and returns the plugins that lie in it.
func checkMarket(dir string) (plugins []*plugin, faults []evidence.Obstacle) {
	m := readMarket("", dir, marketPath(dir))
	m.name, faults = m.file.fields["name"].Str, m.faults
	for _, value := range m.file.fields["plugins"].Array() {
		entry, own := m.entryAt(value)
		if p := m.offer(entry); p != nil {
			plugins = append(plugins, p)
		} else if len(own) == 0 && m.sourceDir(&entry) != "" {
			own = fatal(m.missingSource(&entry), "So it cannot be installed.")
		}
		faults = append(faults, own...)
	}
	return plugins, faults
}

// lint adds to the plugin's faults those that only its author needs to hear of. Files are the skill files in its folder.
func (p *plugin) lint(files []string) []evidence.Obstacle {
	for _, key := range []string{"agents", "outputStyles"} {
		p.listed(&p.manifest, key)
	}
	faults := slices.Concat(p.faults, tolerated(p.manifest.check(labelRules()), "Claude Code ignores the field, and its earlier versions refuse the plugin."))
	found := p.skillFiles(func(string, error) {}) // the search for files has reported any error
	for _, f := range found {
		// The rules for single files report the other faults of layout.
		if fault := p.misplaced(f); fault != nil && f.fault == nil && (f.Fault == skillfile.TooDeep || f.Fault == skillfile.NoFault) {
			fault.Effect = evidence.Degraded
			faults = append(faults, *fault)
		}
	}
	// A repository may have skills that are not meant for its plugin, but hardly if the plugin has nothing else.
	if len(found) == 0 && len(files) > 0 && !slices.ContainsFunc(p.commands, func(at pluginPath) bool { return disk.Exists(at.path) }) {
		fault := p.unread(files[0])
		fault.Effect, fault.File, fault.Line = evidence.Degraded, files[0], 1
		fault.Evidence += fmt.Sprintf(" So %s has no skill.", p.name)
		faults = append(faults, fault)
	}
	return faults
}
