package agents

import (
	"fmt"
	"slices"

	"example.com/st/agents/edit"
	"example.com/st/evidence"
)

// Installer is an agent in whose settings st can register itself for good.
type Installer interface {
	Agent
	// Register plans to leave the settings with just what is wanted of st, be that more or less than they have.
	Register(desk *edit.Desk, want Wanted) error
	// Registration says what the settings have of st, for a session that starts in dir.
	Registration(dir string) (Registration, error)
}

// Wanted is what `st install` registers.
type Wanted struct {
	// Program is st's absolute path.
	Program string
	// Present asks for the MCP server and the hook that saves history, and Tools for the hook on every tool call too.
	Present, Tools bool
}

// Registration is what an agent's settings have of st.
type Registration evidence.Registration

// Complete reports whether server and hook are both registered, with programs that still exist.
func (r Registration) Complete() bool { return Exists(r.Server) && Exists(r.Hook) }

// ServerEntry is st's place among an agent's MCP servers.
type ServerEntry struct {
	File *edit.Document
	// Servers is the key of the object that holds them by name.
	Servers []string
}

func (e ServerEntry) key(below ...string) []string {
	return slices.Concat(e.Servers, []string{ServerName}, below)
}

// Program returns the path of the st that is registered, if one is.
func (e ServerEntry) Program() string {
	if entry := e.File.Get(e.key()...); entry.Get("args.0").Str == "mcp" {
		return entry.Get("command").Str
	}
	return ""
}

// Register adds the entry or removes it. Of one that is there it changes only the
// program, so that what the user added stays.
func (e ServerEntry) Register(want Wanted, entry any) error {
	switch ours := e.Program() != ""; {
	case ours && want.Present:
		e.File.Set(want.Program, e.key("command")...)
	case ours:
		e.File.Unset(e.key()...)
	case want.Present && e.File.Get(e.key()...).Exists():
		return fmt.Errorf("%s has another MCP server named %q; rename that one first", e.File.Path(), ServerName)
	case want.Present:
		e.File.Set(entry, e.key()...)
	}
	return nil
}
