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
	"example.com/st/agents/disk"
	"example.com/st/agents/hooks"
	"example.com/st/agents/install"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/managed"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// OpensSkills implements agents.Tracer: a skill's body is served from memory.
func (*Agent) OpensSkills() bool { return false }

// pluginDirs loads plugins with no flag.
const pluginDirs = "CLAUDE_CODE_PLUGIN_DIRS"

// serverTools starts the names of st's tools.
const serverTools = "mcp__" + agents.ServerName + "__"

// Instrument implements agents.Tracer. It adds only flags that the policy allows and that merge with
// the user's own, and puts them first and in the = form, so that none swallows a prompt.
func (a *Agent) Instrument(launch *agents.Launch) (agents.Instrumentation, error) {
	p := a.policyAt(launch.Dir)
	allowed := a.permit(p, launch)
	line := launch.Line(syntax)
	in := agents.Instrumentation{Args: launch.Args, Mode: launch.Mode, Fresh: !launch.Wrapped && !line.Has(resuming)}
	allowed.Apply(&in)
	if line.Has("--safe-mode") {
		in.TracePassively("--safe-mode drops added MCP servers, so the run is traced passively.")
	}
	in.OwnHooks = allowed.Hooks == "" && !line.Has("--safe-mode --bare")
	in.HooksSuffice, in.MainThreadOnly = in.OwnHooks, !in.OwnHooks || p.all.Get("disableAllHooks").Bool()
	plugin := filepath.Join(launch.Scratch, agents.ServerName)
	if in.OwnHooks {
		if err := writePlugin(plugin, launch, in.Mode); err != nil {
			return in, err
		}
	}
	if launch.Wrapped {
		return a.throughWrapper(launch, in, plugin)
	}

	var added []string
	in.Fallback = launch.Args
	if in.OwnHooks {
		added = []string{"--plugin-dir=" + plugin}
	} else if in.Sessions = line.Values("--session-id"); in.Fresh && len(in.Sessions) == 0 && line.Has("-p --print") {
		// No hook will say which session this is. An interactive one gets no id, as /clear would leave it unnoticed.
		in.Sessions = []string{newSessionID()}
		in.Fallback = slices.Concat([]string{"--session-id=" + in.Sessions[0]}, launch.Args)
	}
	if in.Mode.Instructs() {
		added = append(added, serverFlags(allowed, launch)...)
	}
	in.Args = slices.Concat(added, in.Fallback)
	if len(added) > 0 {
		in.Refusal = func() string { return refusalOf(launch, agents.Invocation{Args: added}) }
	}
	for _, dir := range line.Values("--add-dir") {
		in.Roots = append(in.Roots, filepath.Join(shell.Abs(dir, launch.Dir, a.env.Home), ".claude", "skills"))
	}
	for _, dir := range line.Values("--plugin-dir") {
		in.Roots = append(in.Roots, filepath.Join(shell.Abs(dir, launch.Dir, a.env.Home), "skills"))
	}
	return in, nil
}

// throughWrapper hands the plugin down by a variable. A script must not run twice, so the client is asked beforehand.
func (a *Agent) throughWrapper(launch *agents.Launch, in agents.Instrumentation, plugin string) (agents.Instrumentation, error) {
	if !in.OwnHooks {
		return in, nil
	}
	dirs := append(filepath.SplitList(a.env.Getenv(pluginDirs)), plugin)
	in.Env = []string{pluginDirs + "=" + strings.Join(dirs, string(os.PathListSeparator))}
	if refusal := refusalOf(launch, agents.Invocation{Env: in.Env}); refusal != "" {
		return in, errors.New(refusal)
	}
	return in, nil
}

// refusalOf returns the client's words if it refuses what st adds. With no prompt it checks
// its flags and exits, and calls no model.
func refusalOf(launch *agents.Launch, added agents.Invocation) string {
	added.Args = slices.Concat(added.Args, []string{"-p", "--no-session-persistence", `--settings={"disableAllHooks":true}`})
	complaint, _ := launch.Try(added)
	if strings.Contains(complaint, "Input must be provided") {
		return ""
	}
	for line := range strings.Lines(complaint) {
		for _, sign := range []string{"--plugin-dir", "--mcp-config", pluginDirs, "dynamically configure MCP"} {
			if strings.Contains(line, sign) {
				return managed.FirstSentence(line)
			}
		}
	}
	return ""
}

func newSessionID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func serverFlags(allowed permission, launch *agents.Launch) (flags []string) {
	if !allowed.registered {
		flags = append(flags, "--mcp-config="+serverConfig(launch))
	}
	if !allowed.approved {
		flags = append(flags, "--allowedTools=mcp__"+agents.ServerName)
	}
	return flags
}

func serverConfig(launch *agents.Launch) string {
	server := install.Server{Command: launch.Server[0], Args: launch.Server[1:]}
	return jsonl.Encode(map[string]map[string]install.Server{"mcpServers": {agents.ServerName: server}})
}

// writePlugin makes the plugin that carries the hooks: --settings would displace the user's own.
func writePlugin(dir string, launch *agents.Launch, mode evidence.Mode) error {
	const seconds = 10
	call := []hooks.Handler{hooks.NewHandler(wording.ShellCommand(launch.Hook...), seconds)}
	handlers := map[string][]hooks.HandlerGroup{}
	for _, event := range []string{"SessionStart", "SubagentStart", "UserPromptSubmit", "UserPromptExpansion", "PostToolUse", "PostToolUseFailure", "Stop"} {
		handlers[event] = []hooks.HandlerGroup{{Hooks: call}}
	}
	files := map[string]string{".claude-plugin/plugin.json": jsonl.Encode(map[string]string{"name": agents.ServerName})}
	if launch.Wrapped && mode.Instructs() {
		// With no flag to be had, the plugin brings the server, and a hook approves its tools.
		files[".mcp.json"] = serverConfig(launch)
		handlers["PreToolUse"] = []hooks.HandlerGroup{{Matcher: pluginTools + ".*", Hooks: call}}
	}
	files["hooks/hooks.json"] = jsonl.Encode(map[string]map[string][]hooks.HandlerGroup{"hooks": handlers})
	return disk.WriteFiles(dir, files)
}

// RequestCost implements agents.Tracer.
func (*Agent) RequestCost(instructions string, tools []string) int {
	return tokens(instructions + strings.Join(tools, ""))
}
