package agents

import (
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/evidence/doctor"
)

// Installer is an agent in whose settings st can register itself for good.
type Installer interface {
	Agent
	// Register plans to add st's entries to the settings or remove them, so that exactly the wanted ones are there.
	Register(editor *edit.Editor, want InstallOptions) error
	// Registration reads st's entries in the settings, for a session that starts in dir.
	Registration(dir string) (Registration, error)
}

// InstallOptions is what `st install` registers.
type InstallOptions struct {
	// Program is st's absolute path.
	Program string
	// Present asks for the MCP server and the hook that saves history, and Tools for the hook on every tool call too.
	Present, Tools bool
}

// Registration says whether st's server and hook are in an agent's settings, and whether they would run.
type Registration doctor.Registration

// Complete reports whether server and hook are both registered, with programs that still exist.
func (r Registration) Complete() bool { return disk.Exists(r.Server) && disk.Exists(r.Hook) }

// StrictMCPClient is an agent that reports an MCP server with no tool, prompt or resource as broken.
type StrictMCPClient interface {
	// MCPClientName is the name that it gives in the handshake.
	MCPClientName() string
}

// RejectsEmptyServer reports whether the MCP client of that name is a StrictMCPClient.
func RejectsEmptyServer(all []Agent, client string) bool {
	for _, agent := range all {
		if strict, ok := agent.(StrictMCPClient); ok && strict.MCPClientName() == client {
			return true
		}
	}
	return false
}
