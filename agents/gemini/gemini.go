// Package gemini knows Gemini CLI: its skills, extensions, settings and folder trust,
// and its chat logs.
package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"example.com/st/agents"
	"example.com/st/agents/chars"
	"example.com/st/evidence"
	"example.com/st/evidence/sharing"
)

// Agent is Gemini CLI.
type Agent struct {
	env agents.Env
	// base is what the CLI takes for the user's home, and home its own folder in that.
	base, home string
	// starts and knownFolders say where the sessions of each project's folder started.
	starts       sync.Map
	knownFolders func() map[string]string
}

// New finds Gemini CLI in env.
func New(env agents.Env) *Agent {
	base := env.Path(homeVariable)
	a := &Agent{env: env, base: base, home: filepath.Join(base, ".gemini")}
	a.knownFolders = sync.OnceValue(a.readKnownFolders)
	return a
}

// Name implements agents.Agent.
func (*Agent) Name() string { return "gemini" }

// Title implements agents.Agent.
func (*Agent) Title() string { return "Gemini CLI" }

// Home implements agents.Agent.
func (a *Agent) Home() string { return a.home }

// Used implements agents.UseDetector. Even `gemini --version` creates the CLI's folder, with only projects.json in it.
func (a *Agent) Used() bool {
	signs := []string{
		"settings.json", "tmp", "skills", "extensions", "commands", "agents", "policies", "GEMINI.md", ".env",
		"trustedFolders.json", "installation_id", "oauth_creds.json", "google_accounts.json",
	}
	// A folder that cannot be searched counts as used, so that a report names the fault.
	return slices.ContainsFunc(signs, func(name string) bool {
		_, err := os.Lstat(filepath.Join(a.home, name))
		return !os.IsNotExist(err)
	})
}

// activateTool is the tool by which the model, or a typed command, loads a skill.
const activateTool = "activate_skill"

func tokens(text string) int { return chars.Google.Tokens(text) }

func (a *Agent) settingsPath() string { return filepath.Join(a.home, "settings.json") }

// Traits implements agents.TraitsProvider.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{
		Tested: "0.72.0", ListSkills: "gemini skills list --all",
		Folders: []string{".gemini/skills", ".agents/skills"}, Depth: layout.Depth, BuiltIns: builtIns(), Syntax: bodySyntax(),
		InstructionFiles: []string{"GEMINI.md"}, Manifests: []string{manifestFile}, ShellVariable: "GEMINI_CLI",
	}
}

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	return sharing.Hosting{Folder: filepath.Join(cmp.Or(dir, a.base), ".gemini", "skills"), Duplicates: sharing.DuplicatesClash}
}
