package claude

import (
	"cmp"
	"fmt"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/agents/hooks"
	"example.com/st/agents/managed"
	"example.com/st/agents/mcpconfig"
	"example.com/st/evidence/doctor"
)

func (a *Agent) entries(editor *edit.Editor, program string) (mcpconfig.Entry, hooks.Table) {
	server := mcpconfig.Entry{File: editor.Open(a.statePath(), edit.JSON), Servers: []string{"mcpServers"}}
	return server, hooks.Table{File: editor.Open(a.settingsPath(), edit.JSON), Programs: []string{program, server.Program()}}
}

// Register implements agents.Installer.
func (a *Agent) Register(editor *edit.Editor, want agents.InstallOptions) error {
	server, handlers := a.entries(editor, want.Program)
	const seconds = 5
	hook := hooks.NewHandler(hooks.Command(want.Program), seconds)
	handlers.Register("Stop", want.Present, hook)
	handlers.Register("PostToolUse", want.Tools, hook)
	handlers.Register("PostToolUseFailure", want.Tools, hook)
	return server.Register(want, struct {
		Type    string   `json:"type"`
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}{"stdio", want.Program, []string{"mcp"}})
}

// Registration implements agents.Installer.
func (a *Agent) Registration(dir string) (agents.Registration, error) {
	server, hooks := a.entries(edit.NewEditor(nil), "")
	r := agents.Registration{
		Server: server.Program(), Hook: hooks.Program("Stop"), Tools: hooks.Program("PostToolUse") != "",
		Files: []string{server.File.Path(), hooks.File.Path()},
	}
	p := a.policyAt(dir)
	if rule := cmp.Or(p.noHooks(), p.onlyFromPlugins("hooks")); rule != "" {
		r.Blockers = append(r.Blockers, managed.HookBlocker(rule))
	} else if off := p.all.Get("disableAllHooks"); off.Bool() {
		r.Blockers = append(r.Blockers, doctor.Blocker{
			Evidence: fmt.Sprintf("In %s, disableAllHooks is true, so st's hook does not run.", off.Layer.Path),
			Fix:      "Remove that entry, or run `st scan` now and then to save history.",
		})
	}
	return r, cmp.Or(server.File.Err(), hooks.File.Err())
}
