// Package cursor knows Cursor's editor and command line: their skills, transcripts and hooks.
// What it says comes from Cursor's documentation and from published transcripts, and not from runs.
package cursor

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/sharing"
)

// Agent is Cursor.
type Agent struct {
	env  agents.Env
	home string
	// workspaces has the folder that each slug was found to stand for.
	workspaces sync.Map
}

// New finds Cursor in env.
func New(env agents.Env) *Agent { return &Agent{env: env, home: filepath.Join(env.Home, ".cursor")} }

// Name implements agents.Agent.
func (*Agent) Name() string { return "cursor" }

// Title implements agents.Agent.
func (*Agent) Title() string { return "Cursor" }

// Home implements agents.Agent.
func (a *Agent) Home() string { return a.home }

// Used implements agents.UseDetector. A folder that cannot be listed counts as used, so that a report names the fault.
func (a *Agent) Used() bool {
	entries, err := reach.ReadDir(a.home)
	return len(entries) > 0 || err != nil && !os.IsNotExist(err)
}

// Traits implements agents.TraitsProvider.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{
		NeverRun: true, InfersFires: true,
		Keys:    []string{discover.ManualKey, "paths", "globs"},
		Folders: skillFolders(), Depth: layout.Depth, LintOnlyWith: []string{ownFolder},
	}
}

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	return sharing.Hosting{Folder: filepath.Join(cmp.Or(dir, a.env.Home), ownFolder)}
}

// ProfileOf implements agents.Profiled. No way is known to give Cursor another home.
func (*Agent) ProfileOf(string) string { return "" }

// InProfile implements agents.Profiled.
func (a *Agent) InProfile(string) agents.Agent { return a }

// ProfileVariable implements agents.Profiled.
func (*Agent) ProfileVariable() (name, value string) { return "", "" }
