package openclaw

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/install"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/skillfile"
)

// pluginID names the plugin that adds st's instructions to the system prompt:
// OpenClaw shows the model neither a server's instructions nor its tools' names.
const pluginID = "st-trace"

const toolNames = "\nHere each of these tools has " + agents.ServerName + "__ before its name. " +
	"One that is not among your tools is available through tool_call, with that full name as its id."

const pluginCode = `export default {
  id: %q,
  register(api) {
    api.on("before_prompt_build", () => ({ appendSystemContext: %s }));
  },
};
`

// overlay writes a configuration for one run into the run's own folder, and returns the variables that select it.
// It includes the user's: objects merge with theirs, and lists are appended.
func (a *Agent) overlay(launch *agents.Launch, user *config) ([]string, error) {
	o := edit.Parse("the run's configuration", "", edit.JSON)
	if disk.Exists(a.configPath) {
		o.Set(a.configPath, "$include")
	}
	// OpenClaw would read ${NAME} in a path as a variable.
	literal := func(text string) string { return strings.ReplaceAll(text, "${", "$${") }
	server := install.Server{Command: literal(launch.Server[0])}
	for _, word := range launch.Server[1:] {
		server.Args = append(server.Args, literal(word))
	}
	if user.Get("mcp.servers." + agents.ServerName).Exists() {
		// The user has registered it, and further arguments would be appended to theirs.
		server = install.Server{Env: map[string]string{agents.RunVariable: launch.Run, agents.HomeVariable: literal(launch.Store)}}
	}
	plugin := filepath.Join(launch.Scratch, pluginID)
	o.Set(server, "mcp", "servers", agents.ServerName)
	o.Append(literal(plugin), "plugins", "load", "paths")
	o.Set(true, "plugins", "entries", pluginID, "enabled")
	o.Set(true, "plugins", "entries", pluginID, "hooks", "allowConversationAccess")
	if len(user.Get("plugins.allow").Array()) > 0 {
		o.Append(pluginID, "plugins", "allow") // where there is no such list, starting one would shut out all others
	}
	path, code := filepath.Join(launch.Scratch, "openclaw.json"), fmt.Sprintf(pluginCode, pluginID, jsonl.Encode(launch.Instructions+toolNames))
	err := errors.Join(o.Err(), disk.WriteFiles(plugin, pluginFiles(pluginID, code)), os.WriteFile(path, []byte(o.Text()), 0o600))
	roots := append(filepath.SplitList(a.env.Getenv("OPENCLAW_INCLUDE_ROOTS")), filepath.Dir(a.configPath), filepath.Dir(skillfile.RealPath(a.configPath)))
	return []string{
		"OPENCLAW_CONFIG_PATH=" + path, "OPENCLAW_CONFIG_READONLY=1", "OPENCLAW_INCLUDE_ROOTS=" + strings.Join(roots, string(os.PathListSeparator)),
		// Without this, OpenClaw looks for the user's skills beside the configuration.
		"OPENCLAW_STATE_DIR=" + a.state,
	}, err
}
