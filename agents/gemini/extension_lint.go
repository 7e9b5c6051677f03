package gemini

import (
	"path/filepath"

	"example.com/st/agents/disk"
	"example.com/st/evidence"
)

// CheckManifests implements agents.ManifestChecker. It finds extensions, and does not judge their manifests.
func (*Agent) CheckManifests(dirs, _ []string) (extensions []evidence.PluginFolder, _ []evidence.Obstacle) {
	for _, dir := range dirs {
		if disk.Exists(filepath.Join(dir, "gemini-extension.json")) {
			extensions = append(extensions, evidence.PluginFolder{Name: filepath.Base(dir), Dir: dir, Skills: []string{filepath.Join(dir, "skills")}})
		}
	}
	return extensions, nil
}
