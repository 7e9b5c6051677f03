package codex

import (
	"example.com/st/agents"
	"example.com/st/evidence"
)

// Parser implements agents.Agent.
func (*Agent) Parser() int { return 1 }

// Logs implements agents.Agent.
func (*Agent) Logs() ([]agents.Source, []evidence.Problem) { return nil, nil }

// Read implements agents.Agent.
func (*Agent) Read(*agents.Reading) error { return nil }
