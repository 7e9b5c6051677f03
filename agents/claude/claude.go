// Package claude knows Claude Code: its skills, plugins and settings, and its transcripts.
package claude

import (
	"path/filepath"
	"runtime"
	"unicode/utf16"

	"example.com/st/agents"
)

// Agent is Claude Code.
type Agent struct {
	env  agents.Env
	home string
}

// New finds Claude Code in env.
func New(env agents.Env) *Agent {
	return &Agent{env: env, home: env.Path("CLAUDE_CONFIG_DIR", ".claude")}
}

// Name implements agents.Agent.
func (*Agent) Name() string { return "claude" }

// Title implements agents.Agent.
func (*Agent) Title() string { return "Claude Code" }

// Home implements agents.Agent.
func (a *Agent) Home() string { return a.home }

// statePath is the client's own bookkeeping, which lies beside its home unless that was moved.
func (a *Agent) statePath() string {
	return filepath.Join(a.env.Path("CLAUDE_CONFIG_DIR"), ".claude.json")
}

// managedDir holds what an administrator imposes.
func managedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

// length counts text as the client does, in UTF-16 units.
func length(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// cut shortens text to at most limit units, the last being the given ending.
func cut(text string, limit int, ending string) string {
	if length(text) <= limit {
		return text
	}
	room := limit - length(ending)
	for i, r := range text {
		if room -= utf16.RuneLen(r); room < 0 {
			return text[:i] + ending
		}
	}
	return text
}

// tokens is the client's own estimate on its default model: three characters each.
func tokens(text string) int { return (length(text) + 2) / 3 }
