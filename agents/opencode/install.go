package opencode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/jsonl"
	"example.com/st/evidence/doctor"
)

// server is an MCP server in OpenCode's settings.
type server struct {
	Type    string   `json:"type"`
	Command []string `json:"command"`
	Enabled bool     `json:"enabled,omitzero"`
}

const (
	pluginHeading = "// Written by st. It tells st when a session starts and when a turn ends.\n"
	commandStart  = "const command = "
	// The call has to end before the handler does, as `opencode run` exits right after its last event.
	pluginCode = `;
import { spawnSync } from "node:child_process";

export const StPlugin = async ({ directory }) => {
  const tell = (event, session) => {
    try {
      const input = JSON.stringify({ opencode_event: event, session, directory });
      spawnSync(command[0], command.slice(1), { input, stdio: ["pipe", "ignore", "ignore"], timeout: 5000 });
    } catch {}
  };
  const subagents = new Set();
  return {
    "chat.message": async ({ sessionID }) => {
      if (!subagents.has(sessionID)) tell("chat.message", sessionID);
    },
    event: async ({ event: { type, properties } }) => {
      if (properties?.info?.parentID && type.startsWith("session.")) subagents.add(properties.info.id);
      if (type === "session.idle" && !subagents.has(properties.sessionID)) tell(type, properties.sessionID);
    },
  };
};
`
)

// plugin stands in for hooks, of which OpenCode has none. It runs a command line of `st hook`.
func plugin(command ...string) string {
	return pluginHeading + commandStart + jsonl.Encode(command) + pluginCode
}

func (a *Agent) pluginPath() string { return filepath.Join(a.config, "plugins", "st.js") }

// installedHook returns the program that the installed plugin runs, and whether a file that is not st's has its place.
func (a *Agent) installedHook() (program string, foreign bool) {
	text, _ := disk.ReadFile(a.pluginPath()) // one that cannot be read cannot be written either
	command, ours := strings.CutPrefix(text, pluginHeading+commandStart)
	if !ours {
		return "", text != ""
	}
	return gjson.Get(command, "0").Str, false
}

// installedServer returns the file that has st's server, or would get it, and the program that it starts.
func (a *Agent) installedServer(editor *edit.Editor) (file *edit.Document, program string) {
	for _, path := range a.userFiles() {
		if text, _ := disk.ReadFile(path); strings.Contains(text, `"`+agents.ServerName+`"`) {
			if file = editor.Open(path, edit.JSONCCommas); file.Get("mcp", agents.ServerName, "command", "1").Str == "mcp" {
				return file, file.Get("mcp", agents.ServerName, "command", "0").Str
			} else if file.Get("mcp", agents.ServerName).Exists() {
				return file, ""
			}
		}
	}
	return openFirst(editor, a.userFiles()), ""
}

// Register implements agents.Installer. There is no per-tool hook, as the database is written call by call.
func (a *Agent) Register(editor *edit.Editor, want agents.InstallOptions) error {
	const purpose = "the plugin that runs `st hook` when a turn starts and ends"
	switch _, foreign := a.installedHook(); {
	case want.Present && foreign:
		return fmt.Errorf("%s is another plugin; rename that one first", a.pluginPath())
	case want.Present:
		editor.WriteWhole(a.pluginPath(), plugin(want.Program, "hook"), purpose)
	case !foreign:
		editor.WriteWhole(a.pluginPath(), "", purpose)
	}
	switch file, program := a.installedServer(editor); {
	case program != "" && want.Present:
		file.Amend(want.Program, "mcp", agents.ServerName, "command", "0")
	case program != "":
		file.Remove("mcp", agents.ServerName)
		dropIfOnlySchema(file)
	case want.Present && file.Get("mcp", agents.ServerName).Exists():
		return fmt.Errorf("%s has another MCP server named %q; rename that one first", file.Path(), agents.ServerName)
	case want.Present:
		file.Set(server{Type: "local", Command: []string{want.Program, "mcp"}}, "mcp", agents.ServerName)
	}
	return nil
}

// Registration implements agents.Installer.
func (a *Agent) Registration(dir string) (agents.Registration, error) {
	file, program := a.installedServer(edit.NewEditor(nil))
	r := agents.Registration{Server: program, Files: []string{file.Path(), a.pluginPath()}}
	r.Hook, _ = a.installedHook()
	if by := a.settingsIn(dir).Get("mcp." + agents.ServerName + ".enabled"); by.Off() {
		r.Blockers = append(r.Blockers, doctor.Blocker{
			Evidence: fmt.Sprintf("In %s, st's MCP server is switched off.", cmp.Or(by.Layer.Path, by.Layer.Name)), Fix: "Remove that entry.",
			Local: by.Layer.Name == projectLayer, Imposed: by.Layer.Managed,
		})
	}
	if a.flag(pureFlag) {
		r.Blockers = append(r.Blockers, doctor.Blocker{Evidence: pureFlag + " is set, so OpenCode does not run st's plugin.", Fix: "Unset that variable.", Local: true})
	}
	return r, file.Err()
}

const pureFlag = "OPENCODE_PURE"

// MCPClientName implements agents.StrictMCPClient.
func (*Agent) MCPClientName() string { return "opencode" }
