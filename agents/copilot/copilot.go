// Package copilot knows GitHub Copilot CLI: its skills, plugins and settings, and its sessions' events.
package copilot

import (
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/chars"
	"example.com/st/evidence"
	"example.com/st/evidence/sharing"
)

// Agent is GitHub Copilot CLI.
type Agent struct {
	env  agents.Env
	home string
}

const homeVariable, homeFolder = "COPILOT_HOME", ".copilot"

// New finds Copilot CLI in env.
func New(env agents.Env) *Agent { return &Agent{env: env, home: env.Path(homeVariable, homeFolder)} }

// Name implements agents.Agent.
func (*Agent) Name() string { return "copilot" }

// Title implements agents.Agent.
func (*Agent) Title() string { return "Copilot CLI" }

// Home implements agents.Agent.
func (a *Agent) Home() string { return a.home }

// ProfileOf implements agents.Profiled.
func (*Agent) ProfileOf(key string) string { return agents.HomeAbove(key, sessionsFolder) }

// InProfile implements agents.Profiled.
func (a *Agent) InProfile(home string) agents.Agent {
	return New(a.env.WithFolder(homeVariable, home, homeFolder))
}

// ProfileVariable implements agents.Profiled.
func (a *Agent) ProfileVariable() (name, value string) {
	return homeVariable, a.env.Getenv(homeVariable)
}

func tokens(text string) int { return chars.AnyModel.Tokens(text) }

// Traits implements agents.TraitsProvider.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{
		Tested: "1.0.102", ListSkills: "copilot skill list", ListPlugins: "copilot plugin list", Omits: true, HidesManual: true,
		Keys: []string{"disable-model-invocation", "user-invocable", "argument-hint"}, Folders: projectFolders, Depth: layout.Depth,
		LintOnlyWith:     []string{".github/skills", ".github/copilot/settings.json", ".github/plugin"},
		InstructionFiles: slices.Concat(sharedInstructions, []string{".github/" + ownInstructions}), SessionVariable: "COPILOT_AGENT_SESSION_ID",
		Manifests: []string{".plugin/plugin.json", ".github/plugin/plugin.json"},
		BuiltIns:  evidence.BuiltIns{Skills: builtInNames()},
		Syntax:    evidence.BodySyntax{Placeholders: []evidence.Placeholder{{Text: "$ARGUMENTS"}}},
	}
}

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	folder := filepath.Join(a.home, "skills")
	if dir != "" {
		folder = filepath.Join(dir, projectFolders[0])
	}
	return sharing.Hosting{Folder: folder, Duplicates: sharing.DuplicatesMerged}
}
