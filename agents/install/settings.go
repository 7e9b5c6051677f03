package install

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/agents/hooks"
	"example.com/st/agents/layers"
	"example.com/st/evidence/doctor"
)

// Settings describes an agent that keeps its servers under mcpServers, and its hooks in a hooks.Table.
type Settings struct {
	ServerFile, HookFile string
	Format               edit.Format
	// Server and Hook are st's entries without their command lines.
	Server Server
	Hook   hooks.Handler
	// Events always get the hook, and ToolEvents only if it is wanted on every tool call.
	Events, ToolEvents []string
}

func (s Settings) open(editor *edit.Editor, program string) (Entry, hooks.Table) {
	server := Entry{File: editor.Open(s.ServerFile, s.Format), Servers: []string{"mcpServers"}}
	return server, hooks.Table{File: editor.Open(s.HookFile, s.Format), Programs: []string{program, server.Program()}}
}

// Register does the work of an agents.Installer's Register.
func (s Settings) Register(editor *edit.Editor, want agents.InstallOptions) error {
	server, table := s.open(editor, want.Program)
	err := server.Register(want, s.Server)
	s.Hook.Type, s.Hook.Command = "command", hooks.Command(want.Program)
	for _, event := range s.Events {
		table.Register(event, want.Present, s.Hook)
	}
	for _, event := range s.ToolEvents {
		table.Register(event, want.Tools, s.Hook)
	}
	return err
}

// Registration reads what is registered, and adds the given blockers.
func (s Settings) Registration(blockers ...doctor.Blocker) (agents.Registration, error) {
	server, table := s.open(edit.NewEditor(nil), "")
	return agents.Registration{
		Server: server.Program(), Hook: table.Program(s.Events...), Tools: table.Program(s.ToolEvents[0]) != "",
		Files: slices.Compact([]string{s.ServerFile, s.HookFile}), Blockers: blockers,
	}, cmp.Or(server.File.Err(), table.File.Err())
}

// HooksOff is the blocker of a disableAllHooks that is true.
func HooksOff(by layers.Setting) doctor.Blocker {
	return doctor.Blocker{
		Evidence: fmt.Sprintf("In %s, disableAllHooks is true, so st's hook does not run.", by.Layer.Path),
		Fix:      "Remove that entry, or run `st scan` now and then to save history.",
	}
}
