package openclaw

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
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

// overlayConfig includes the user's configuration. Its objects merge with the user's, and its lists are appended.
type overlayConfig struct {
	Include string `json:"$include,omitempty"`
	MCP     struct {
		Servers map[string]overlayServer `json:"servers"`
	} `json:"mcp"`
	Plugins struct {
		Allow []string `json:"allow,omitempty"`
		Load  struct {
			Paths []string `json:"paths"`
		} `json:"load"`
		Entries map[string]json.RawMessage `json:"entries"`
	} `json:"plugins"`
}

type overlayServer struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

// overlay writes a configuration for one run into the run's own folder, and returns the variables that select it.
func (a *Agent) overlay(launch *agents.Launch, user *config) ([]string, error) {
	var o overlayConfig
	// OpenClaw would read ${NAME} in a path as a variable.
	literal := func(text string) string { return strings.ReplaceAll(text, "${", "$${") }
	server := overlayServer{Command: literal(launch.Server[0])}
	for _, word := range launch.Server[1:] {
		server.Args = append(server.Args, literal(word))
	}
	if user.Get("mcp.servers." + agents.ServerName).Exists() {
		// The user has registered it, and further arguments would be appended to theirs.
		server = overlayServer{Env: map[string]string{agents.RunVariable: launch.Run, agents.HomeVariable: literal(launch.Store)}}
	}
	plugin := filepath.Join(launch.Scratch, pluginID)
	o.MCP.Servers = map[string]overlayServer{agents.ServerName: server}
	o.Plugins.Load.Paths = []string{literal(plugin)}
	o.Plugins.Entries = map[string]json.RawMessage{pluginID: []byte(`{"enabled": true, "hooks": {"allowConversationAccess": true}}`)}
	if len(user.Get("plugins.allow").Array()) > 0 {
		o.Plugins.Allow = []string{pluginID} // where there is no such list, starting one would shut out all others
	}
	if disk.Exists(a.configPath) {
		o.Include = a.configPath
	}
	settings, err := json.Marshal(o)
	instructions, quoteErr := json.Marshal(launch.Instructions + toolNames)
	path := filepath.Join(launch.Scratch, "openclaw.json")
	err = errors.Join(err, quoteErr, os.MkdirAll(plugin, 0o700), os.WriteFile(path, settings, 0o600))
	for _, file := range pluginFiles(pluginID, fmt.Sprintf(pluginCode, pluginID, instructions)) {
		err = errors.Join(err, os.WriteFile(filepath.Join(plugin, file.name), []byte(file.text), 0o600))
	}
	roots := append(filepath.SplitList(a.env.Getenv("OPENCLAW_INCLUDE_ROOTS")), filepath.Dir(a.configPath), filepath.Dir(skillfile.RealPath(a.configPath)))
	return []string{
		"OPENCLAW_CONFIG_PATH=" + path, "OPENCLAW_CONFIG_READONLY=1", "OPENCLAW_INCLUDE_ROOTS=" + strings.Join(roots, string(os.PathListSeparator)),
		// Without this, OpenClaw looks for the user's skills beside the configuration.
		"OPENCLAW_STATE_DIR=" + a.state,
	}, err
}
