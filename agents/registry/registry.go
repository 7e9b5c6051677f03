// Package registry lists the agents that st knows.
package registry

import (
	"example.com/st/agents"
	"example.com/st/agents/claude"
)

// All returns every known agent as set up in env, present or not.
func All(env agents.Env) []agents.Agent {
	return []agents.Agent{
		claude.New(env),
	}
}
