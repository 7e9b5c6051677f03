package openclaw

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/install"
	"example.com/st/evidence"
	"example.com/st/evidence/doctor"
)

// historyPlugin names the plugin that stands in for a stop hook: OpenClaw's settings can name no command for that.
const historyPlugin = "st-history"

// stopEvent is all that the plugin tells `st hook`.
const stopEvent = `{"openclaw_event":"agent_end"}`

const historyCode = `// Written by "st install", and removed by "st uninstall".
import { spawn } from "node:child_process";

export default {
  id: "` + historyPlugin + `",
  register(api) {
    api.on("agent_end", () => {
      const hook = spawn(api.pluginConfig.program, ["hook"], { stdio: ["pipe", "ignore", "ignore"] });
      hook.on("error", () => {});
      hook.stdin.on("error", () => {});
      hook.stdin.end('` + stopEvent + `');
    });
  },
};
`

func (a *Agent) historyDir() string { return filepath.Join(a.state, historyPlugin) }

func (a *Agent) serverEntry(editor *edit.Editor) install.Entry {
	return install.Entry{File: a.openConfig(editor), Servers: []string{"mcp", "servers"}}
}

// Register implements agents.Installer. There is no per-tool hook, as the transcript is written call by call.
func (a *Agent) Register(editor *edit.Editor, want agents.InstallOptions) error {
	server := a.serverEntry(editor)
	err := server.Register(want, install.Server{})

	files := pluginFiles(historyPlugin, historyCode)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !want.Present {
			files[name] = ""
		}
		editor.WriteWhole(filepath.Join(a.historyDir(), name), files[name], "part of the plugin that runs `st hook` when a turn ends")
	}
	config, entry := server.File, []string{"plugins", "entries", historyPlugin}
	list := func(wanted bool, item string, key ...string) {
		is := func(each gjson.Result) bool { return each.Str == item }
		if !wanted {
			config.Drop(is, key...)
		} else if !slices.ContainsFunc(config.Get(key...).Array(), is) {
			config.Append(item, key...)
		}
	}
	// Where there is no list of allowed plugins, starting one would shut out all others.
	list(want.Present && len(a.readConfig(&evidence.Inventory{}).Get("plugins.allow").Array()) > 0, historyPlugin, "plugins", "allow")
	list(want.Present, a.historyDir(), "plugins", "load", "paths")
	if !want.Present {
		config.Remove(entry...)
		return err
	}
	config.Set(true, append(entry, "hooks", "allowConversationAccess")...) // OpenClaw withholds agent_end without it
	config.Set(want.Program, append(entry, "config", "program")...)
	return err
}

// Registration implements agents.Installer.
func (a *Agent) Registration(string) (agents.Registration, error) {
	server, config := a.serverEntry(edit.NewEditor(nil)), a.readConfig(&evidence.Inventory{})
	r := agents.Registration{Server: server.Program(), Files: []string{a.configPath, a.historyDir()}}
	entry := config.Get("plugins.entries." + historyPlugin)
	lists := func(key, item string) bool {
		return slices.ContainsFunc(config.Get(key).Array(), func(each gjson.Result) bool { return each.Str == item })
	}
	if lists("plugins.load.paths", a.historyDir()) && disk.IsDir(a.historyDir()) {
		r.Hook = entry.Get("config.program").Str
	}
	block := func(what, fix string) {
		r.Blockers = append(r.Blockers, doctor.Blocker{Evidence: fmt.Sprintf("In %s, %s, so st's hook does not run.", a.configPath, what), Fix: fix})
	}
	switch {
	case config.Get("plugins.enabled").Type == gjson.False:
		block("plugins.enabled is false", "Remove that entry, or run `st scan` now and then to save history.")
	case entry.Get("enabled").Type == gjson.False || lists("plugins.deny", historyPlugin):
		block("the plugin "+historyPlugin+" is switched off", "Run `openclaw plugins enable "+historyPlugin+"`.")
	case len(config.Get("plugins.allow").Array()) > 0 && !lists("plugins.allow", historyPlugin):
		block("plugins.allow does not list "+historyPlugin, "Run `st install --agent openclaw`.")
	}
	return r, server.File.Err()
}

// pluginFiles makes a plugin of one module of code. It returns the files' texts by name.
func pluginFiles(id, code string) map[string]string {
	return map[string]string{
		"package.json":         fmt.Sprintf(`{"name": %q, "version": "1.0.0", "type": "module", "openclaw": {"extensions": ["./index.js"]}}`+"\n", id),
		"openclaw.plugin.json": fmt.Sprintf(`{"id": %q, "activation": {"onStartup": true}, "configSchema": {"type": "object"}}`+"\n", id),
		"index.js":             code,
	}
}
