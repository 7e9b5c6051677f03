package agents

import (
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/evidence/doctor"
)

// Installer is an agent in whose settings st can register itself for good.
type Installer interface {
	Agent
	// Register plans to leave the settings with just what is wanted of st, be that more or less than they have.
	Register(editor *edit.Editor, want InstallOptions) error
	// Registration says what the settings have of st, for a session that starts in dir.
	Registration(dir string) (Registration, error)
}

// InstallOptions is what `st install` registers.
type InstallOptions struct {
	// Program is st's absolute path.
	Program string
	// Present asks for the MCP server and the hook that saves history, and Tools for the hook on every tool call too.
	Present, Tools bool
}

// Registration is what an agent's settings have of st.
type Registration doctor.Registration

// Complete reports whether server and hook are both registered, with programs that still exist.
func (r Registration) Complete() bool { return disk.Exists(r.Server) && disk.Exists(r.Hook) }
