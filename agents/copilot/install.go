package copilot

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/hooks"
	"example.com/st/agents/install"
	"example.com/st/agents/workdir"
	"example.com/st/evidence/doctor"
)

// server opens st's place in the CLI's list of MCP servers. The editor may be nil for a look.
func (a *Agent) server(editor *edit.Editor) install.Entry {
	file := cmp.Or(editor, edit.NewEditor(nil)).Open(filepath.Join(a.home, "mcp-config.json"), edit.JSONC)
	return install.Entry{File: file, Servers: []string{"mcpServers"}}
}

func (a *Agent) hookPath() string { return filepath.Join(a.home, "hooks", agents.ServerName+".json") }

// hookProgram returns the st that a file of hooks starts at an event, if any.
func hookProgram(text, event string) string {
	return hooks.ProgramOf(strings.TrimSuffix(gjson.Get(text, "hooks."+event+".0.bash").Str, quiet))
}

// Register implements agents.Installer. The hooks have a file of their own.
func (a *Agent) Register(editor *edit.Editor, want agents.InstallOptions) error {
	text, events := "", stopEvents
	if want.Tools {
		events = slices.Concat(stopEvents, toolEvents)
	}
	if want.Present {
		text = hookFile(quietly(hooks.Command(want.Program)), events)
	}
	old, _ := disk.ReadFile(a.hookPath()) // the editor reports a file that cannot be read
	ours := old == "" || hookProgram(old, stopEvents[0]) != ""
	if ours {
		editor.WriteWhole(a.hookPath(), text, "st's hooks on "+strings.Join(events, ", "))
	} else if want.Present {
		return fmt.Errorf("%s holds hooks that are not st's; rename that file first", a.hookPath())
	}
	return a.server(editor).Register(want, install.Server{Type: "stdio"})
}

// Registration implements agents.Installer.
func (a *Agent) Registration(dir string) (agents.Registration, error) {
	server := a.server(nil)
	text, _ := disk.ReadFile(a.hookPath()) // without it no hook is registered
	r := agents.Registration{
		Server: server.Program(), Hook: hookProgram(text, stopEvents[0]), Tools: hookProgram(text, toolEvents[0]) != "",
		Files: []string{server.File.Path(), a.hookPath()},
	}
	if off := a.configuration().settings(new(workdir.ProjectResolver).Locate(dir)).Get("disableAllHooks"); off.Bool() {
		r.Blockers = []doctor.Blocker{install.HooksOff(off)}
	}
	return r, server.File.Err()
}
