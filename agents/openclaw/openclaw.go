// Package openclaw knows OpenClaw: its skills and configuration, its transcripts in
// SQLite, archives and early JSON lines, its scheduled jobs and its memory files.
package openclaw

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/st/agents"
	"example.com/st/agents/chars"
	"example.com/st/agents/sqlite"
	"example.com/st/evidence"
	"example.com/st/evidence/sharing"
)

// Agent is OpenClaw, with all the agents that one state folder holds.
type Agent struct {
	env agents.Env
	// tilde is what ~ means to OpenClaw's own paths, and state its state folder.
	tilde, state string
	// managed holds the shared skills: the state folder, unless only the configuration was moved.
	configPath, managed string
	databases           *sqlite.Reader
	// known is the latest listing of sessions.
	known atomic.Pointer[catalog]
	// names has the skill name of each frontmatter that a transcript has shown.
	names sync.Map
}

// New finds OpenClaw in env.
func New(env agents.Env) *Agent {
	a := &Agent{env: env, tilde: env.Home, databases: &sqlite.Reader{}}
	a.tilde = cmp.Or(a.resolve(env.Getenv("OPENCLAW_HOME")), env.Home)
	folder := ".openclaw"
	if profile := env.Getenv("OPENCLAW_PROFILE"); profile != "" && !strings.EqualFold(profile, "default") {
		folder += "-" + profile
	}
	a.state = cmp.Or(a.resolve(env.Getenv(homeVariable)), filepath.Join(a.tilde, folder))
	a.configPath = cmp.Or(a.resolve(env.Getenv("OPENCLAW_CONFIG_PATH")), filepath.Join(a.state, "openclaw.json"))
	a.managed = a.state
	if env.Getenv(homeVariable) == "" {
		a.managed = filepath.Dir(a.configPath)
	}
	return a
}

// Name implements agents.Agent.
func (*Agent) Name() string { return "openclaw" }

// Title implements agents.Agent.
func (*Agent) Title() string { return "OpenClaw" }

// Home implements agents.Agent.
func (a *Agent) Home() string { return a.state }

// stateDB holds jobs, sub-agent runs and the skill counter.
func (a *Agent) stateDB() string { return filepath.Join(a.state, "state", "openclaw.sqlite") }

// resolve makes a configured path absolute. An empty one stays empty.
func (a *Agent) resolve(path string) string {
	if path = strings.TrimSpace(path); path == "" {
		return ""
	}
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(a.tilde, path[1:])
	}
	abs, _ := filepath.Abs(path)
	return abs
}

func tokens(text string) int { return chars.AnyModel.Tokens(text) }

// Traits implements agents.TraitsProvider.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{
		Tested: "2026.9.6", ListSkills: "openclaw skills list",
		Keys:    []string{"homepage", "user-invocable", "disable-model-invocation", "command-dispatch", "command-tool", "command-arg-mode"},
		Folders: []string{".agents/skills"}, Depth: usualDepth, Omits: true, Snapshots: true,
		BuiltIns: builtIns(), Syntax: bodySyntax(),
		Manifests: []string{"openclaw.plugin.json"}, ShellVariable: "OPENCLAW_SHELL",
	}
}

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	if dir != "" {
		return sharing.Hosting{
			Instead:    "OpenClaw refuses links out of a workspace's skills folder. With --global it gets the skill in every session.",
			Duplicates: sharing.DuplicatesClash,
		}
	}
	return sharing.Hosting{Folder: filepath.Join(a.managed, "skills"), Duplicates: sharing.DuplicatesClash}
}
