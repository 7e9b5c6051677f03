package claude

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

// OpensSkills implements agents.Tracer: a skill's body is served from memory.
func (*Agent) OpensSkills() bool { return false }

// pluginDirs loads plugins with no flag.
const pluginDirs = "CLAUDE_CODE_PLUGIN_DIRS"

// Instrument implements agents.Tracer. It adds only flags that merge with the user's own,
// and puts them first and in the = form, so that none swallows a prompt.
func (a *Agent) Instrument(launch *agents.Launch) (agents.Instrumentation, error) {
	in := agents.Instrumentation{Args: launch.Args, Mode: launch.Mode, OwnHooks: true, HooksSuffice: true}
	plugin := filepath.Join(launch.Scratch, agents.ServerName)
	if err := writePlugin(plugin, launch); err != nil {
		return in, err
	}
	if launch.Wrapped {
		dirs := append(filepath.SplitList(a.env.Getenv(pluginDirs)), plugin)
		in.Env = []string{pluginDirs + "=" + strings.Join(dirs, string(os.PathListSeparator))}
		return in, nil
	}
	line := parseCommandLine(launch.Args)
	in.Fresh = !line.Has(resuming)
	if line.Has("--safe-mode") && launch.Mode.Instructs() {
		in.Mode = evidence.ModePassive
		in.Notices = append(in.Notices, "--safe-mode drops added MCP servers, so the run is traced passively.")
	}
	added := []string{"--plugin-dir=" + plugin}
	if line.Has("--safe-mode --bare") {
		// No hook will say which session this is.
		added, in.Sessions = nil, line.Values("--session-id")
		if in.Fresh && len(in.Sessions) == 0 {
			in.Sessions = []string{newSessionID()}
			added = []string{"--session-id=" + in.Sessions[0]}
		}
	}
	if in.Mode.Instructs() {
		added = append(added, serverFlags(launch)...)
	}
	in.Args = slices.Concat(added, launch.Args)
	for _, dir := range line.Values("--add-dir") {
		in.Roots = append(in.Roots, filepath.Join(shell.Abs(dir, launch.Dir, a.env.Home), ".claude", "skills"))
	}
	for _, dir := range line.Values("--plugin-dir") {
		in.Roots = append(in.Roots, filepath.Join(shell.Abs(dir, launch.Dir, a.env.Home), "skills"))
	}
	return in, nil
}

// Reflect implements agents.Reflector. The model gets st's tool and no other.
func (*Agent) Reflect(launch *agents.Launch, session, question string) (agents.Instrumentation, error) {
	if launch.Wrapped {
		return agents.Instrumentation{}, errors.New("st cannot resume a session through a wrapper script")
	}
	args := append(serverFlags(launch), "--strict-mcp-config", "--tools=", "--resume="+session, "--fork-session", "--no-session-persistence")
	line := parseCommandLine(launch.Args)
	for _, flag := range []string{"--model", "--settings", "--setting-sources"} {
		for _, value := range line.Values(flag) {
			args = append(args, flag+"="+value)
		}
	}
	return agents.Instrumentation{Args: append(args, "-p", question)}, nil
}

func newSessionID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func serverFlags(launch *agents.Launch) []string {
	return []string{"--mcp-config=" + serverConfig(launch), "--allowedTools=mcp__" + agents.ServerName}
}

func serverConfig(launch *agents.Launch) string {
	type server struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	return agents.JSON(map[string]map[string]server{"mcpServers": {agents.ServerName: {launch.Server[0], launch.Server[1:]}}})
}

// writePlugin makes the plugin that carries the hooks: --settings would displace the user's own.
func writePlugin(dir string, launch *agents.Launch) error {
	const seconds = 10
	call := []agents.Handler{agents.NewHandler(evidence.ShellLine(launch.Hook...), seconds)}
	hooks := map[string][]agents.HandlerGroup{}
	for _, event := range []string{"SessionStart", "SubagentStart", "UserPromptSubmit", "UserPromptExpansion", "PostToolUse", "PostToolUseFailure", "Stop"} {
		hooks[event] = []agents.HandlerGroup{{Hooks: call}}
	}
	files := map[string]string{".claude-plugin/plugin.json": agents.JSON(map[string]string{"name": agents.ServerName})}
	if launch.Wrapped && launch.Mode.Instructs() {
		// With no flag to be had, the plugin brings the server, and a hook approves its tools.
		files[".mcp.json"] = serverConfig(launch)
		hooks["PreToolUse"] = []agents.HandlerGroup{{Matcher: pluginTools + ".*", Hooks: call}}
	}
	files["hooks/hooks.json"] = agents.JSON(map[string]map[string][]agents.HandlerGroup{"hooks": hooks})
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return nil
}
