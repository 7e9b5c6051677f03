package claude

import (
	"example.com/st/agents"
)

const homeVariable = "CLAUDE_CONFIG_DIR"

// ProfileOf implements agents.Profiled.
func (*Agent) ProfileOf(key string) string { return agents.HomeAbove(key, "projects") }

// InProfile implements agents.Profiled.
func (a *Agent) InProfile(home string) agents.Agent {
	return New(a.env.WithFolder(homeVariable, home, ".claude"))
}

// ProfileVariable implements agents.Profiled.
func (a *Agent) ProfileVariable() (name, value string) {
	return homeVariable, a.env.Getenv(homeVariable)
}
