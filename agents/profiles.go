package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
)

// Profiled is the part of an agent that knows its profiles: homes, each with skills, settings and logs of its own.
type Profiled interface {
	// ProfileOf returns the home that a log lies in.
	ProfileOf(key string) string
	// InProfile returns the agent as it is with a folder for its home.
	InProfile(home string) Agent
	// ProfileVariable returns the variable that chooses this agent's home, and its value: empty for the usual one.
	ProfileVariable() (name, value string)
}

// With returns the environment with one variable changed. The empty value unsets it.
func (e Env) With(variable, value string) Env {
	return Env{Home: e.Home, Getenv: func(name string) string {
		if name == variable {
			return value
		}
		return e.Getenv(name)
	}}
}

// WithFolder is With for a variable that names a folder. It is unset for the usual folder, at the given place in the home.
func (e Env) WithFolder(variable, folder string, inHome ...string) Env {
	if folder == filepath.Join(append([]string{e.Home}, inHome...)...) {
		folder = ""
	}
	return e.With(variable, folder)
}

// HomeAbove returns the part of a log's key before the last of some folders that occurs in it, or nothing.
func HomeAbove(key string, folders ...string) string {
	at := 0
	for _, folder := range folders {
		at = max(at, strings.LastIndex(key, "/"+folder+"/"))
	}
	return key[:at]
}

// ProfilesBeside lists the folders that may be further profiles: those in the user's home, or beside the
// agent's own, whose names start with the agent's, with or without a dot.
func ProfilesBeside(agent Agent, env Env) (homes []string) {
	for _, dir := range slices.Compact([]string{env.Home, filepath.Dir(agent.Home())}) {
		entries, _ := reach.ReadDir(dir) // a folder that cannot be listed shows no profile
		for _, entry := range entries {
			named := strings.HasPrefix(entry.Name(), "."+agent.Name()) || dir != env.Home && strings.HasPrefix(entry.Name(), agent.Name())
			if path := filepath.Join(dir, entry.Name()); named && (entry.IsDir() || entry.Type() == os.ModeSymlink && disk.IsDir(path)) {
				homes = append(homes, path)
			}
		}
	}
	return homes
}
