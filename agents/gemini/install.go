package gemini

import (
	"example.com/st/agents"
	"example.com/st/agents/argv"
	"example.com/st/agents/edit"
	"example.com/st/agents/hooks"
	"example.com/st/agents/mcpconfig"
)

// The registered hook is also the only one that a traced run can have, and the start of a session tells that its log.
const startEvent, stopEvent, toolEvent = "SessionStart", "AfterAgent", "AfterTool"

func (a *Agent) userSettings(editor *edit.Editor) *edit.Document {
	return editor.Open(a.settingsPath(), edit.JSONC)
}

func (a *Agent) entries(editor *edit.Editor, program string) (mcpconfig.Entry, hooks.Table) {
	server := mcpconfig.Entry{File: a.userSettings(editor), Servers: []string{"mcpServers"}}
	return server, hooks.Table{File: server.File, Programs: []string{program, server.Program()}}
}

// Register implements agents.Installer.
func (a *Agent) Register(editor *edit.Editor, want agents.InstallOptions) error {
	server, handlers := a.entries(editor, want.Program)
	err := server.Register(want, struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
		Trust   bool     `json:"trust"`
	}{want.Program, []string{"mcp"}, true})
	const milliseconds = 5000
	hook := hooks.NewHandler(hooks.Command(want.Program), milliseconds)
	hook.Name = agents.ServerName
	handlers.Register(startEvent, want.Present, hook)
	handlers.Register(stopEvent, want.Present, hook)
	handlers.Register(toolEvent, want.Tools, hook)
	return err
}

// Registration implements agents.Installer.
func (a *Agent) Registration(dir string) (agents.Registration, error) {
	server, hooks := a.entries(edit.NewEditor(nil), "")
	r := agents.Registration{
		Server: server.Program(), Hook: hooks.Program(startEvent, stopEvent), Tools: hooks.Program(toolEvent) != "",
		Files: []string{server.File.Path()},
	}
	r.Blockers = a.blockers(dir, argv.Line{}).all()
	return r, server.File.Err()
}

// MCPClientName implements agents.StrictMCPClient. For a server that offers nothing, the CLI
// prints "MCP issues detected" at every start.
func (*Agent) MCPClientName() string { return "gemini-cli-mcp-client" }
