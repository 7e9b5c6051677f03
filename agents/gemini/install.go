package gemini

import (
	"example.com/st/agents"
	"example.com/st/agents/argv"
	"example.com/st/agents/edit"
	"example.com/st/agents/hooks"
	"example.com/st/agents/install"
)

// The registered hook is also the only one that a traced run can have, and the start of a session tells it which log is the run's.
const startEvent, stopEvent, toolEvent = "SessionStart", "AfterAgent", "AfterTool"

func (a *Agent) installation() install.Settings {
	const milliseconds = 5000
	return install.Settings{
		ServerFile: a.settingsPath(), HookFile: a.settingsPath(), Format: edit.JSONC,
		Server: install.Server{Trust: true}, Hook: hooks.Handler{Name: agents.ServerName, Timeout: milliseconds},
		Events: []string{startEvent, stopEvent}, ToolEvents: []string{toolEvent},
	}
}

// Register implements agents.Installer.
func (a *Agent) Register(editor *edit.Editor, want agents.InstallOptions) error {
	return a.installation().Register(editor, want)
}

// Registration implements agents.Installer.
func (a *Agent) Registration(dir string) (agents.Registration, error) {
	return a.installation().Registration(a.blockers(dir, argv.Line{}).all()...)
}

// MCPClientName implements agents.StrictMCPClient. For a server that offers nothing, the CLI
// prints "MCP issues detected" at every start.
func (*Agent) MCPClientName() string { return "gemini-cli-mcp-client" }
