// Package agents owns what st knows of coding agents: where each keeps its skills and
// how its logs read. Each agent is a sub-package behind the Agent interface; further
// abilities are small optional interfaces, and agents/registry lists them all.
package agents

import (
	"path/filepath"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/sharing"
)

// Agent is one coding agent as installed for one user.
type Agent interface {
	// Name is the word for it on st's command line, and the name of its program.
	Name() string
	Title() string
	// Home is its own folder.
	Home() string
	Profiled

	// Load says what its loader makes of one file, wherever that lies: the name,
	// description, listing entry, costs, and the obstacles that the content alone raises.
	// The result is cached, so a loader that goes by anything else must be a discover.DependentLoader.
	Load(file *skillfile.File) evidence.Skill
	// Discover finds its skills and applies its precedence, settings and budget.
	Discover(search *discover.Search) evidence.Inventory

	// Logs lists its logs without reading them.
	Logs() ([]logfile.Source, []evidence.Problem)
	// Read goes on with a log from its cursor.
	Read(reading *logfile.Reading) error
	// Parser is the revision of Read. Raise it to have the logs that remain read again.
	Parser() int
}

// Env is the user's environment.
type Env struct {
	Home   string
	Getenv func(name string) string
}

// Path returns the folder that a variable names, or else the one at the given place in the home.
func (e Env) Path(variable string, inHome ...string) string {
	if value := e.Getenv(variable); value != "" {
		if abs, err := filepath.Abs(value); err == nil {
			return abs
		}
	}
	return filepath.Join(append([]string{e.Home}, inHome...)...)
}

// UseDetector is an agent whose home can exist though nobody has used it or set it up.
type UseDetector interface {
	// Used reports whether the home holds a sign of either.
	Used() bool
}

// Present reports whether the agent has ever been used or set up here.
func Present(agent Agent) bool {
	detector, ok := agent.(UseDetector)
	return disk.IsDir(agent.Home()) && (!ok || detector.Used())
}

// Discover takes an agent's inventory.
func Discover(agent Agent, search *discover.Search) evidence.Inventory {
	inventory := search.Run(agent.Name(), agent.Discover)
	inventory.Agent, inventory.Title, inventory.Home = agent.Name(), agent.Title(), agent.Home()
	inventory.Traits = TraitsOf(agent)
	for i := range inventory.Problems {
		inventory.Problems[i].Agent = agent.Name()
	}
	return inventory
}

// StrayFinder is an agent that can find skills which it was meant to load, but which lie outside its folders.
type StrayFinder interface {
	// FindStrays returns them, each with the obstacle that keeps it out.
	FindStrays(search *discover.Search) []evidence.Skill
}

// Host is an agent with which a skill can be shared.
type Host interface {
	Agent
	// Hosting says how it takes a skill of the project in dir, or of every project for "".
	Hosting(dir string) sharing.Hosting
}

// PluginFinder is an agent that has plugins or extensions, and whose Discover can take one as installed: see scan.Addition.
type PluginFinder interface {
	// FindPlugin reports whether a folder is one of its plugins, or a marketplace that has the named one. The name may be empty.
	FindPlugin(dir, entry string) (bool, error)
}
