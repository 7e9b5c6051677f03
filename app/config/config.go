// Package config owns st's own settings: config.toml in the user's config folder, and
// .st.toml in a project, which overrides it key by key. Both are optional.
package config

import (
	"errors"
	"path/filepath"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/registry"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/patterns"
)

// MaxDays bounds every span of days.
const MaxDays = 36500

// Config is the settings that hold in one place.
type Config struct {
	// Days is the health window.
	Days     int
	Patterns patterns.Settings
	// Catalogues are the git repositories that `st find` searches. Only the user's file names them.
	Catalogues []string
	// Inject names the skills that `st inject` wraps. It is nil until that has been chosen.
	Inject []string
	// Keep names the skills and plugins that are never pruned, and the file that names each. The two files add up.
	Keep map[string]string
	Lint Lint
	Team Team
	// Profiles are further homes of each agent, by its name. Only the user's file names them.
	Profiles map[string][]string
	// RunMode and RunTUI are the defaults of `st run`. Only the user's file sets them.
	RunMode evidence.Mode
	RunTUI  bool
	// UserFile and ProjectFile are where the settings are, or would be.
	UserFile, ProjectFile string
}

// Default is what holds with no file.
func Default() Config {
	return Config{
		Days: 14, RunMode: evidence.ModeFull, RunTUI: true,
		Patterns: patterns.Settings{MinSessions: 3, MinLength: 2, MaxLength: 10, LookbackDays: 90, MinConfidence: 0.5},
	}
}

// Load reads the settings of a place. Even with an error they are usable: a file with a
// fault counts for nothing.
func Load(env agents.Env, place workdir.Place) (Config, error) {
	config := Default()
	config.Profiles, config.Keep = map[string][]string{}, map[string]string{}
	for _, agent := range registry.All(env) {
		config.Profiles[agent.Name()] = nil
	}
	folder := env.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(env.Home, ".config")
	}
	config.UserFile, config.ProjectFile = filepath.Join(folder, "st", "config.toml"), projectFile(place)
	err := errors.Join(config.read(config.UserFile), config.read(config.ProjectFile))
	return config, err
}

// projectFile is the nearest one up to the top of the checkout, or else the one that would be there.
func projectFile(place workdir.Place) (path string) {
	for _, dir := range place.Ancestors() {
		if path = filepath.Join(dir, ".st.toml"); disk.Exists(path) {
			break
		}
	}
	return path
}

// PlanInject plans to keep, in the project's file, the skills that `st inject` wraps.
// With nil it plans to forget the choice, and a file that holds nothing else goes too.
func (c Config) PlanInject(skills []string) (edit.FileChange, error) {
	file := edit.Open(c.ProjectFile, edit.TOML, nil)
	if skills == nil {
		file.Unset("inject", "skills")
	} else {
		file.Set(skills, "inject", "skills")
	}
	change, err := file.Change()
	change.Mode, change.Removes = 0o666, change.Before != "" && change.After == ""
	return change, err
}
