// Package registry lists the agents that st knows.
package registry

import (
	"example.com/st/agents"
	"example.com/st/agents/claude"
	"example.com/st/agents/codex"
	"example.com/st/agents/copilot"
	"example.com/st/agents/cursor"
	"example.com/st/agents/gemini"
	"example.com/st/agents/openclaw"
	"example.com/st/agents/opencode"
	"example.com/st/agents/shareonly"
)

// All returns every known agent as set up in env, present or not.
func All(env agents.Env) []agents.Agent {
	return []agents.Agent{
		claude.New(env),
		codex.New(env),
		gemini.New(env),
		openclaw.New(env),
		opencode.New(env),
		copilot.New(env),
		cursor.New(env),
	}
}

// ShareOnly returns the further agents, with which st only shares skills.
func ShareOnly(env agents.Env) []agents.Host { return shareonly.All(env) }
