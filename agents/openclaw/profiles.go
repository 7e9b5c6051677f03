package openclaw

import (
	"example.com/st/agents"
)

const homeVariable = "OPENCLAW_STATE_DIR"

// ProfileOf implements agents.Profiled.
func (*Agent) ProfileOf(key string) string { return agents.HomeAbove(key, "agents") }

// InProfile implements agents.Profiled.
func (a *Agent) InProfile(home string) agents.Agent {
	env := a.env.With("OPENCLAW_PROFILE", "").With("OPENCLAW_CONFIG_PATH", "").With("OPENCLAW_HOME", "")
	return New(env.WithFolder(homeVariable, home, ".openclaw"))
}

// ProfileVariable implements agents.Profiled.
func (a *Agent) ProfileVariable() (name, value string) {
	return homeVariable, a.env.Getenv(homeVariable)
}
