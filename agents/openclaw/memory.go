package openclaw

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/memory"
)

const memoryFile, memoryFolder = "MEMORY.md", "memory"

// workspaces lists each configured agent's. Discover reports what is wrong with the configuration.
func (a *Agent) workspaces() []configuredAgent { return a.readConfig(&evidence.Inventory{}).agents() }

// MemoryLocations implements agents.MemorySource. They are in the workspaces, wherever sessions run.
func (a *Agent) MemoryLocations([]workdir.Place) []agents.MemoryLocation {
	var locations []agents.MemoryLocation
	for _, p := range a.workspaces() {
		for _, name := range []string{memoryFile, memoryFolder} {
			locations = append(locations, agents.MemoryLocation{Path: filepath.Join(p.workspace, name), Root: p.workspace})
		}
	}
	return locations
}

// MemoryMatcher implements agents.MemorySource. A session's folder was its workspace at the time.
func (a *Agent) MemoryMatcher() memory.Matcher {
	var workspaces []string
	if agents.Present(a) {
		for _, p := range a.workspaces() {
			workspaces = append(workspaces, p.workspace)
		}
	}
	return func(file string, session *evidence.Log) (string, bool) {
		roots := workspaces
		if session.Agent == a.Name() {
			roots = append(slices.Clip(roots), session.Dir)
		}
		for _, root := range roots {
			if name, ok := strings.CutPrefix(file, root+"/"); ok && (name == memoryFile || strings.HasPrefix(name, memoryFolder+"/") && strings.HasSuffix(name, ".md")) {
				return root, true
			}
		}
		return "", false
	}
}
