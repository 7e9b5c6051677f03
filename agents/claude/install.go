package claude

import (
	"cmp"
	"fmt"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/agents/hooks"
	"example.com/st/agents/install"
	"example.com/st/agents/managed"
	"example.com/st/evidence/doctor"
)

func (a *Agent) installation() install.Settings {
	const seconds = 5
	return install.Settings{
		ServerFile: a.statePath(), HookFile: a.settingsPath(), Format: edit.JSON,
		Server: install.Server{Type: "stdio"}, Hook: hooks.Handler{Timeout: seconds},
		Events: []string{"Stop"}, ToolEvents: []string{"PostToolUse", "PostToolUseFailure"},
	}
}

// Register implements agents.Installer.
func (a *Agent) Register(editor *edit.Editor, want agents.InstallOptions) error {
	return a.installation().Register(editor, want)
}

// Registration implements agents.Installer.
func (a *Agent) Registration(dir string) (agents.Registration, error) {
	p := a.policyAt(dir)
	if rule := cmp.Or(p.noHooks(), p.onlyFromPlugins("hooks")); rule != "" {
		return a.installation().Registration(managed.HookBlocker(rule))
	}
	for _, l := range p.all {
		if l.Path == a.settingsPath() && l.Dropped != nil {
			return a.installation().Registration(doctor.Blocker{
				Evidence: fmt.Sprintf("Claude Code ignores %s, so st's hook does not run: %s.", l.Path, l.Dropped.Why), Fix: "Correct that fault.",
			})
		}
	}
	if off := p.all.Get("disableAllHooks"); off.Bool() {
		return a.installation().Registration(install.HooksOff(off))
	}
	return a.installation().Registration()
}
