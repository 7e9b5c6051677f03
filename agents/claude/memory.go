package claude

import (
	"path/filepath"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/reach"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/memory"
)

const memoryFile, localMemoryFile = "CLAUDE.md", "CLAUDE.local.md"

// MemoryLocations implements agents.MemorySource: the CLAUDE.md files, and the notes that the model keeps for each project.
func (a *Agent) MemoryLocations(places []workdir.Place) []agents.MemoryLocation {
	locations := []agents.MemoryLocation{{Path: filepath.Join(a.home, memoryFile)}}
	seen, projects := map[string]bool{}, map[string]string{}
	for _, place := range places {
		projects[projectFolder(place.Project)] = place.Project
		for _, dir := range place.Ancestors() {
			if seen[dir] {
				continue
			}
			seen[dir] = true
			for _, name := range []string{memoryFile, localMemoryFile, ".claude/" + memoryFile} {
				if path := filepath.Join(dir, name); path != locations[0].Path {
					locations = append(locations, agents.MemoryLocation{Path: path, Root: place.Project})
				}
			}
		}
	}
	dir := filepath.Join(a.home, "projects")
	folders, _ := reach.ReadDir(dir) // listing the logs reports an error
	for _, folder := range folders {
		locations = append(locations, agents.MemoryLocation{Path: filepath.Join(dir, folder.Name(), "memory"), Root: projects[folder.Name()], Watch: dir})
	}
	return append(locations, agents.MemoryLocation{Path: filepath.Join(a.home, "agent-memory")})
}

// MemoryMatcher implements agents.MemorySource.
func (a *Agent) MemoryMatcher() memory.Matcher {
	return func(file string, session *evidence.Log) (string, bool) {
		if name := filepath.Base(file); name == memoryFile || name == localMemoryFile {
			return session.Project, true
		}
		below, inProjects := strings.CutPrefix(file, filepath.Join(a.home, "projects")+"/")
		_, inProject, _ := strings.Cut(below, "/")
		ofProject := inProjects && strings.HasPrefix(inProject, "memory/")
		return "", strings.HasSuffix(file, ".md") && (ofProject || evidence.Within(file, filepath.Join(a.home, "agent-memory")))
	}
}
