package codex

import (
	"fmt"
	"path/filepath"

	"example.com/st/agents/disk"
	"example.com/st/evidence"
)

// CheckManifests implements agents.ManifestChecker. Codex can install a plugin by another agent's
// manifest too, but the author of such a plugin has not said that it is for Codex.
func (*Agent) CheckManifests(dirs, _ []string) (plugins []evidence.PluginFolder, faults []evidence.Obstacle) {
	for _, dir := range dirs {
		own := disk.Exists(filepath.Join(dir, ".codex-plugin", "plugin.json"))
		if !own && !disk.Exists(filepath.Join(dir, "plugin.json")) {
			continue
		}
		m := readManifest(dir)
		if !own && !m.portable {
			continue
		}
		if len(m.roots) == 0 {
			m.roots = []string{filepath.Join(dir, "skills")}
		}
		plugins = append(plugins, evidence.PluginFolder{Name: m.name, Dir: dir, Refused: m.fault != "", Skills: m.roots})
		if m.fault != "" {
			faults = append(faults, evidence.Obstacle{
				Cause: evidence.BadPlugin, Effect: evidence.Rejected, File: m.path,
				Evidence: fmt.Sprintf("Codex does not load the plugin, because %s.", m.fault), Fix: "Correct the manifest.",
			})
		}
	}
	return plugins, faults
}
