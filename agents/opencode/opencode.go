// Package opencode knows OpenCode: its skills, configuration and permissions, and its sessions
// in SQLite and in the JSON files of early releases.
package opencode

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/st/agents"
	"example.com/st/agents/chars"
	"example.com/st/agents/disk"
	"example.com/st/agents/sqlite"
	"example.com/st/evidence"
	"example.com/st/evidence/sharing"
)

// Agent is OpenCode.
type Agent struct {
	env agents.Env
	// config is its folder of settings, and data that of sessions and credentials.
	config, data string
	databases    sqlite.Reader
	// catalogs has the sessions that were last listed in each data folder.
	catalogs sync.Map
}

// New finds OpenCode in env.
func New(env agents.Env) *Agent {
	return &Agent{
		env:    env,
		config: filepath.Join(env.Path("XDG_CONFIG_HOME", ".config"), "opencode"),
		data:   filepath.Join(env.Path("XDG_DATA_HOME", ".local", "share"), "opencode"),
	}
}

// Name implements agents.Agent.
func (*Agent) Name() string { return "opencode" }

// Title implements agents.Agent.
func (*Agent) Title() string { return "OpenCode" }

// Home implements agents.Agent. It is the folder of settings, unless only another of OpenCode's exists.
func (a *Agent) Home() string {
	folders := []string{a.config, a.data, filepath.Join(a.env.Home, ownFolder)}
	return folders[max(0, slices.IndexFunc(folders, disk.IsDir))]
}

// ProfileOf implements agents.Profiled. Sessions do not say which settings they had, so st knows one profile only.
func (*Agent) ProfileOf(string) string { return "" }

// InProfile implements agents.Profiled.
func (a *Agent) InProfile(string) agents.Agent { return a }

// ProfileVariable implements agents.Profiled.
func (*Agent) ProfileVariable() (name, value string) { return "", "" }

const (
	// ownFolder is OpenCode's folder in a project, and a further one in the home.
	ownFolder = ".opencode"
	// skillTool is the tool by which the model loads a skill, and the name of its permission.
	skillTool = "skill"
)

func tokens(text string) int { return chars.AnyModel.Tokens(text) }

// flag reports whether a variable that switches something is on.
func (a *Agent) flag(name string) bool {
	return slices.Contains([]string{"1", "true"}, strings.ToLower(a.env.Getenv(name)))
}

// Traits implements agents.TraitsProvider.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{
		Tested: "1.19.5", ListSkills: "opencode debug skill", Depth: anyDepth, DropsBodies: true,
		Folders:          []string{".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills"},
		LintOnlyWith:     []string{".opencode/skills", ".opencode/skill"},
		BuiltIns:         evidence.BuiltIns{Skills: []string{builtInName}},
		Syntax:           evidence.BodySyntax{ExpandsTyped: true},
		InstructionFiles: []string{"AGENTS.md", "CLAUDE.md"}, ShellVariable: "OPENCODE_PID",
	}
}

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	if dir != "" {
		dir = filepath.Join(dir, ownFolder)
	}
	return sharing.Hosting{Folder: filepath.Join(cmp.Or(dir, a.config), "skills"), Duplicates: sharing.DuplicatesMerged}
}
