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

// MemorySpots implements agents.Rememberer: the CLAUDE.md files, and the notes that the model keeps for each project.
func (a *Agent) MemorySpots(places []workdir.Place) []agents.MemorySpot {
	spots := []agents.MemorySpot{{Path: filepath.Join(a.home, memoryFile)}}
	seen, projects := map[string]bool{}, map[string]string{}
	for _, place := range places {
		projects[projectFolder(place.Project)] = place.Project
		for _, dir := range place.Ancestors() {
			if seen[dir] {
				continue
			}
			seen[dir] = true
			for _, name := range []string{memoryFile, localMemoryFile, ".claude/" + memoryFile} {
				if path := filepath.Join(dir, name); path != spots[0].Path {
					spots = append(spots, agents.MemorySpot{Path: path, Root: place.Project})
				}
			}
		}
	}
	dir := filepath.Join(a.home, "projects")
	folders, _ := reach.ReadDir(dir) // listing the logs reports an error
	for _, folder := range folders {
		spots = append(spots, agents.MemorySpot{Path: filepath.Join(dir, folder.Name(), "memory"), Root: projects[folder.Name()], Watch: dir})
	}
	return append(spots, agents.MemorySpot{Path: filepath.Join(a.home, "agent-memory")})
}

// Remembers implements agents.Rememberer.
func (a *Agent) Remembers() memory.MemoryTest {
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
