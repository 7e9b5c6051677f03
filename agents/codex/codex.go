// Package codex knows Codex CLI: its skills, plugins and configuration, and its rollouts.
package codex

import (
	"path/filepath"
	"strconv"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/chars"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/sharing"
)

// Agent is Codex CLI.
type Agent struct {
	env  agents.Env
	home string
}

// New finds Codex in env.
func New(env agents.Env) *Agent {
	return &Agent{env: env, home: env.Path(homeVariable, ".codex")}
}

// Name implements agents.Agent.
func (*Agent) Name() string { return "codex" }

// Title implements agents.Agent.
func (*Agent) Title() string { return "Codex" }

// Home implements agents.Agent.
func (a *Agent) Home() string { return a.home }

// Used implements agents.UseDetector. Even `codex --version` creates Codex's folder, with only tmp in it.
func (a *Agent) Used() bool {
	entries, err := reach.ReadDir(a.home)
	return err != nil || len(entries) != 1 || entries[0].Name() != "tmp"
}

// adminDir holds what an administrator sets up.
const adminDir = "/etc/codex"

func (a *Agent) configPath() string { return filepath.Join(a.home, "config.toml") }

func tokens(text string) int { return chars.OpenAI.Tokens(text) }

// tokensOf is what Codex's own budget counts as tokens.
func tokensOf(bytes int) int { return (bytes + bytesPerToken - 1) / bytesPerToken }

const bytesPerToken = 4

// before reports whether version is a release earlier than 0.minor. An unknown
// version, and the 0.0.0 of a build from source, count as the newest.
func before(version string, minor int) bool {
	rest, ok := strings.CutPrefix(version, "0.")
	rest, _, _ = strings.Cut(rest, ".")
	n, _ := strconv.Atoi(rest)
	return ok && n > 0 && n < minor
}

// Traits implements agents.TraitsProvider.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{
		Tested: "0.177.4", ListSkills: "codex debug prompt-input",
		Folders: []string{".agents/skills", ".codex/skills"}, Depth: layout.Depth, Omits: true, DropsBodies: true,
		InstructionFiles: []string{"AGENTS.md", "AGENTS.override.md"}, Manifests: []string{".codex-plugin/plugin.json"}, SessionVariable: "CODEX_THREAD_ID",
	}
}

// Hosting implements agents.Host. A link in .agents/skills would reach agents that were not asked for.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	base := a.home
	if dir != "" {
		base = filepath.Join(dir, ".codex")
	}
	return sharing.Hosting{Folder: filepath.Join(base, "skills"), Duplicates: sharing.DuplicatesMerged}
}
