// Package mcpconfig edits st's entry among an agent's MCP servers.
package mcpconfig

import (
	"fmt"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
)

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

// Register adds the entry or removes it. Of one that is there it changes only the
// program, so that what the user added stays.
func (e Entry) Register(want agents.InstallOptions, entry any) error {
	switch ours := e.Program() != ""; {
	case ours && want.Present:
		e.File.Set(want.Program, e.key("command")...)
	case ours:
		e.File.Unset(e.key()...)
	case want.Present && e.File.Get(e.key()...).Exists():
		return fmt.Errorf("%s has another MCP server named %q; rename that one first", e.File.Path(), agents.ServerName)
	case want.Present:
		e.File.Set(entry, e.key()...)
	}
	return nil
}
