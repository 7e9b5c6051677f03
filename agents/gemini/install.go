package gemini

import (
	"fmt"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/evidence"
)

// The registered hook is also the only one that a traced run can have, and the start of a session tells that its log.
const startEvent, stopEvent, toolEvent = "SessionStart", "AfterAgent", "AfterTool"

func (a *Agent) userSettings(desk *edit.Desk) *edit.Document {
	return desk.Open(filepath.Join(a.home, "settings.json"), edit.JSONC)
}

func (a *Agent) entries(desk *edit.Desk, program string) (agents.ServerEntry, agents.HookTable) {
	server := agents.ServerEntry{File: a.userSettings(desk), Servers: []string{"mcpServers"}}
	return server, agents.HookTable{File: server.File, Programs: []string{program, server.Program()}}
}

// Register implements agents.Installer.
func (a *Agent) Register(desk *edit.Desk, want agents.Wanted) error {
	server, hooks := a.entries(desk, want.Program)
	err := server.Register(want, struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
		Trust   bool     `json:"trust"`
	}{want.Program, []string{"mcp"}, true})
	hook := struct {
		Type    string `json:"type"`
		Name    string `json:"name"`
		Command string `json:"command"`
		Millis  int    `json:"timeout"`
	}{"command", agents.ServerName, agents.HookCommand(want.Program), 5000}
	hooks.Register(startEvent, want.Present, want.Program, hook)
	hooks.Register(stopEvent, want.Present, want.Program, hook)
	hooks.Register(toolEvent, want.Tools, want.Program, hook)
	return err
}

// Registration implements agents.Installer.
func (a *Agent) Registration(dir string) (agents.Registration, error) {
	server, hooks := a.entries(edit.NewDesk(nil), "")
	r := agents.Registration{
		Server: server.Program(), Hook: hooks.Program(startEvent, stopEvent), Tools: hooks.Program(toolEvent) != "",
		Files: []string{server.File.Path()},
	}
	c := a.configuration(&evidence.Inventory{})
	if distrust := c.distrust(dir); distrust != nil {
		r.Blocks = append(r.Blocks, agents.Block{
			Evidence: fmt.Sprintf("Gemini CLI runs no hook and no MCP server in a folder that it does not trust, and %s.", distrust.why), Fix: distrust.fix,
		})
		dir = ""
	}
	r.Blocks = append(r.Blocks, c.settings(dir).blocks()...)
	return r, server.File.Err()
}

// blocks finds the settings that keep st's hook or server from running.
func (s settings) blocks() (blocks []agents.Block) {
	block := func(by setting, what, fix string) {
		blocks = append(blocks, agents.Block{Evidence: fmt.Sprintf("In %s, %s.", by.layer.path, what), Fix: fix})
	}
	ours := func(name setting) bool { return name.Str == agents.ServerName }
	if hooks := s.get("hooksConfig.enabled"); hooks.off() {
		block(hooks, "hooksConfig.enabled is false", "Remove that entry.")
	}
	for _, key := range []string{"hooksConfig.disabled", "mcp.excluded"} {
		names := s.union(key)
		if i := slices.IndexFunc(names, ours); i >= 0 {
			block(names[i], key+" lists st", "Take st off that list.")
		}
	}
	if allowed := s.union("mcp.allowed"); len(allowed) > 0 && !slices.ContainsFunc(allowed, ours) {
		block(allowed[0], "mcp.allowed does not list st", "Add st to that list.")
	}
	return blocks
}
