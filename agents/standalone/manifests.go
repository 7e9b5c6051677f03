package standalone

import (
	"maps"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// CheckManifests has the readers check the plugins and marketplaces that are at some paths, or hold the
// skills that were found there. It also returns, by reader and folder, whether each plugin loads.
func CheckManifests(paths []string, found []skillfile.Found, readers []agents.Agent) (plugins map[string]map[string]bool, findings []finding.Finding) {
	var files []string
	dirs := map[string]bool{}
	for _, path := range paths {
		dirs[path] = true
	}
	for _, f := range found {
		files = append(files, f.Path)
		for dir := filepath.Dir(f.Path); !dirs[dir] && evidence.WithinAny(dir, paths); dir = filepath.Dir(dir) {
			dirs[dir] = true
		}
	}
	plugins = map[string]map[string]bool{}
	for _, reader := range readers {
		checker, ok := reader.(agents.ManifestChecker)
		if !ok {
			continue
		}
		own, faults := checker.CheckManifests(slices.Sorted(maps.Keys(dirs)), files)
		plugins[reader.Name()] = own
		for _, fault := range faults {
			f := finding.FromObstacle(fault).Of(&evidence.Skill{Agent: reader.Name(), Path: fault.File})
			f.Line, f.Column = max(f.Line, 1), 1
			findings = append(findings, f)
		}
	}
	return plugins, findings
}
