package standalone

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// Repository is what an author keeps at some paths.
type Repository struct {
	// Agents are those that it may be meant for.
	Agents []agents.Agent
	// Files are the skills and commands, by path.
	Files []skillfile.Found
	// Plugins are those at, below and above the paths. Faults are those of their manifests, within the paths.
	Plugins []evidence.PluginFolder
	Faults  []finding.Finding
}

// Search finds the skills, commands and plugins at some absolute paths, except what is excluded. MeantFor
// picks the agents, given the folders that lead to the paths and their skills.
func Search(paths []string, meantFor func(dirs []string) []agents.Agent, excluded func(path string) bool) (*Repository, error) {
	skills, err := SkillsAt(paths)
	skills = slices.DeleteFunc(skills, func(f skillfile.Found) bool { return excluded(f.Path) })
	wanted := func(path string) bool { return evidence.WithinAny(path, paths) && !excluded(path) }
	r, files, listed := &Repository{Files: skills}, []string{}, map[string]bool{}
	for _, f := range skills {
		files, listed[f.Path] = append(files, f.Path), true
	}
	dirs := possiblePlugins(paths, files)
	r.Agents = meantFor(slices.DeleteFunc(slices.Clone(dirs), excluded))
	for _, agent := range r.Agents {
		checker, ok := agent.(agents.ManifestChecker)
		if !ok {
			continue
		}
		plugins, faults := checker.CheckManifests(dirs, files)
		for _, plugin := range plugins {
			plugin.Agent = agent.Name()
			r.Plugins = append(r.Plugins, plugin)
			// The search for skills does not look inside one, where a plugin may have more.
			for _, path := range slices.AppendSeq(slices.Clone(plugin.Skills), maps.Keys(plugin.Commands)) {
				if strings.HasSuffix(path, ".md") && wanted(path) && !listed[path] {
					r.Files, listed[path] = append(r.Files, skillfile.Found{Path: path}), true
				}
			}
		}
		for _, fault := range faults {
			// A plugin that a link leads to is reported where it lies.
			if target := skillfile.RealPath(filepath.Dir(fault.File)); wanted(fault.File) && (target == filepath.Dir(fault.File) || !wanted(target)) {
				f := finding.FromObstacle(fault).Of(&evidence.Skill{Agent: agent.Name(), Path: fault.File})
				f.Line, f.Column = max(f.Line, 1), 1
				r.Faults = append(r.Faults, f)
			}
		}
	}
	slices.SortFunc(r.Files, func(a, b skillfile.Found) int { return strings.Compare(a.Path, b.Path) })
	return r, err
}

// possiblePlugins lists the folders that lead to the paths and the skill files, and those that hold
// a hidden folder, as a plugin with no skill does. A folder comes before those in it.
func possiblePlugins(paths, files []string) []string {
	dirs, skills := map[string]bool{}, map[string]bool{}
	add := func(dir string) {
		for ; !dirs[dir]; dir = filepath.Dir(dir) {
			dirs[dir] = true
		}
	}
	for _, file := range files {
		add(filepath.Dir(file))
		skills[filepath.Dir(file)] = filepath.Base(file) == evidence.SkillFile
	}
	for _, path := range paths {
		add(path)
		// The search for skills has reported any error.
		_ = filepath.WalkDir(path+"/", func(dir string, entry fs.DirEntry, _ error) error {
			switch {
			case entry == nil || !entry.IsDir():
			case skills[dir] || entry.Name() == ".git" || slices.Contains(anywhere.Skip, entry.Name()):
				return fs.SkipDir
			case entry.Name()[0] == '.':
				add(filepath.Dir(dir))
			}
			return nil
		})
	}
	return slices.Sorted(maps.Keys(dirs))
}
