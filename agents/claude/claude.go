// Package claude knows Claude Code: its skills, plugins and settings, and its transcripts.
package claude

import (
	"path/filepath"
	"runtime"

	"example.com/st/agents"
	"example.com/st/agents/chars"
	"example.com/st/evidence/sharing"
)

// Agent is Claude Code.
type Agent struct {
	env  agents.Env
	home string
}

// New finds Claude Code in env.
func New(env agents.Env) *Agent {
	return &Agent{env: env, home: env.Path(homeVariable, ".claude")}
}

// Name implements agents.Agent.
func (*Agent) Name() string { return "claude" }

// Title implements agents.Agent.
func (*Agent) Title() string { return title }

const title = "Claude Code"

// Home implements agents.Agent.
func (a *Agent) Home() string { return a.home }

// statePath is the client's own bookkeeping, which lies beside its home unless that was moved.
func (a *Agent) statePath() string {
	return filepath.Join(a.env.Path(homeVariable), ".claude.json")
}

// managedDir holds what an administrator imposes.
func managedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

func tokens(text string) int { return chars.Anthropic.Tokens(text) }

func (a *Agent) settingsPath() string { return filepath.Join(a.home, "settings.json") }

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	base := a.home
	if dir != "" {
		base = filepath.Join(dir, ".claude")
	}
	return sharing.Hosting{Folder: filepath.Join(base, "skills"), Duplicates: sharing.DuplicatesClash}
}
