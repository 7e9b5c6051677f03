package agents

import (
	"fmt"
	"path/filepath"

	"example.com/st/agents/discover"
	"example.com/st/evidence"
)

// Plugin is a copy of a plugin or extension: one that an agent has installed, or could install.
type Plugin struct {
	// Key is what the agent's settings call it, and Name the prefix of its skills.
	Key, Name string
	// Dir is empty if its files are not on this machine. Versions is the folder in which older copies stay, if there is one.
	Dir, Versions string
	// Explain says why the agent does not load a skill file in Dir that the inventory lacks.
	Explain func(file string) evidence.Obstacle
	// Fault may be why a skill of it is nowhere to be found.
	Fault *evidence.Obstacle
}

// PluginLister is an agent that has plugins or extensions.
type PluginLister interface {
	// Plugins lists them, the installed ones first. It may be slow.
	Plugins(search *discover.Search) []Plugin
}

// InstalledPlugin is a plugin whose skills the agent of that title reads from some of its folders only. Where says which.
func InstalledPlugin(title, key, name, dir, where string) Plugin {
	return Plugin{Key: key, Name: name, Dir: dir, Explain: func(file string) evidence.Obstacle {
		return evidence.Obstacle{
			Cause: evidence.WrongFolder, Effect: evidence.Rejected, File: file, NamesAuthor: true,
			Evidence: fmt.Sprintf("It lies in %s, and %s takes the skills of %s only from %s.", filepath.Dir(file), title, key, where),
			Fix:      "If it is meant to load, tell the author of " + key + ", and update that once it is corrected.",
		}
	}}
}

// ManifestChecker is an agent whose plugins have manifests that lint can check.
type ManifestChecker interface {
	// CheckManifests returns the plugins that some folders are or offer, and their faults, worded for
	// the author. A folder comes before those in it. Files are the skill files in them.
	CheckManifests(dirs, files []string) ([]evidence.PluginFolder, []evidence.Obstacle)
}
