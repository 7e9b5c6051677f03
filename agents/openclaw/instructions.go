package openclaw

import (
	"example.com/st/agents"
	"example.com/st/agents/discover"
)

// InstructionSources implements agents.Instructed. They are in the workspaces, wherever sessions run.
func (a *Agent) InstructionSources(*discover.Search) (sources []agents.InstructionSource) {
	for _, p := range a.workspaces() {
		sources = append(sources, agents.InstructionSource{Files: agents.Paths(p.workspace, "AGENTS.md", "SOUL.md", "TOOLS.md", "USER.md", "HEARTBEAT.md", "BOOT.md", memoryFile)})
	}
	return sources
}
