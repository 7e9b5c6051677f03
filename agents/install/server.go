// Package install registers st in an agent's settings: as an MCP server, and as a hook.
package install

import (
	"fmt"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
)

// Server is an MCP server as the agents' settings describe one. Each agent uses some of the fields.
type Server struct {
	Type    string            `json:"type,omitzero"`
	Command string            `json:"command,omitzero"`
	Args    []string          `json:"args,omitzero"`
	Env     map[string]string `json:"env,omitzero"`
	Trust   bool              `json:"trust,omitzero"`
	Enabled *bool             `json:"enabled,omitzero"`
}

// Entry is st's place among an agent's MCP servers.
type Entry struct {
	File *edit.Document
	// Servers is the key of the object that holds them by name.
	Servers []string
}

func (e Entry) key(below ...string) []string {
	return slices.Concat(e.Servers, []string{agents.ServerName}, below)
}

// Program returns the path of the st that is registered, if one is.
func (e Entry) Program() string {
	if entry := e.File.Get(e.key()...); entry.Get("args.0").Str == "mcp" {
		return entry.Get("command").Str
	}
	return ""
}

// Taken reports whether another server has st's name.
func (e Entry) Taken() bool { return e.Program() == "" && e.File.Get(e.key()...).Exists() }

// Register adds the entry or removes it. Of one that is there it changes only the
// program, so that what the user added stays. The server gives the fields besides the command line.
func (e Entry) Register(want agents.InstallOptions, server Server) error {
	server.Command, server.Args = want.Program, []string{"mcp"}
	switch ours := e.Program() != ""; {
	case ours && want.Present:
		e.File.Set(want.Program, e.key("command")...)
	case ours:
		e.File.Unset(e.key()...)
	case want.Present && e.Taken():
		return fmt.Errorf("%s has another MCP server named %q; rename that one first", e.File.Path(), agents.ServerName)
	case want.Present:
		e.File.Set(server, e.key()...)
	}
	return nil
}
