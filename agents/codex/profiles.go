package codex

import (
	"example.com/st/agents"
)

const homeVariable = "CODEX_HOME"

// ProfileOf implements agents.Profiled.
func (*Agent) ProfileOf(key string) string {
	return agents.HomeAbove(key, "sessions", "archived_sessions")
}

// InProfile implements agents.Profiled.
func (a *Agent) InProfile(home string) agents.Agent {
	return New(a.env.WithFolder(homeVariable, home, ".codex"))
}

// ProfileVariable implements agents.Profiled.
func (a *Agent) ProfileVariable() (name, value string) {
	return homeVariable, a.env.Getenv(homeVariable)
}
