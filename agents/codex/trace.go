package codex

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/hooks"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/managed"
	"example.com/st/agents/shell"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// OpensSkills implements agents.Tracer: a mention and a read both open the file.
func (*Agent) OpensSkills() bool { return true }

// The first releases, as 0.N, known to take these keys in a server's entry.
const approvalModeSince, omitToolsSince = 142, 172

// Instrument implements agents.Tracer. All that it adds holds for this one process:
// a hook that is trusted by its own hash, and a server whose own tools are approved.
func (a *Agent) Instrument(launch *agents.Launch) (agents.Instrumentation, error) {
	in := agents.Instrumentation{Args: launch.Args, Mode: launch.Mode}
	passive := func(why string) { in.TracePassively(why + ", so the run is traced passively.") }
	if launch.Wrapped {
		passive("Codex takes a hook or a server only by flags, which a wrapper script need not pass on")
		return in, nil
	}
	line, help := parseArguments(launch.Args), launch.Output("--help")
	in.Fresh = !line.Is(0, "resume") && (!line.headless() || !line.Is(1, "resume"))
	place := (&workdir.ProjectResolver{}).Locate(shell.Abs(line.Last("-C --cd"), launch.Dir, a.env.Home))
	if place.Dir != launch.Dir {
		for _, dir := range place.Ancestors() {
			in.Roots = append(in.Roots, filepath.Join(dir, ".agents", "skills"), filepath.Join(dir, ".codex", "skills"))
		}
	}
	settings := a.launchConfig(line, place)
	restriction := readPolicy().restriction(launch.Server)
	restriction.Apply(&in)
	if takesServerName(line, settings) {
		passive("Another MCP server is configured under the name " + agents.ServerName)
	}

	var added []string
	if lack := whyNoHooks(help, line, settings); lack != "" {
		passive(lack)
	} else if restriction.Hooks == "" {
		var err error
		if added, err = hookSettings(line, wording.ShellCommand(launch.Hook...), hookEvents(line, in.Mode)); err != nil {
			return in, err
		}
		in.OwnHooks, in.QuietServer = true, true
	}
	if in.Mode.Instructs() {
		added = append(added, serverSetting(launch))
	}
	// In older releases a -c after a subcommand discards those before it, so st's go beside the user's.
	in.Args = withoutDaemon(slices.Insert(slices.Clone(launch.Args), line.afterSettings, asFlags(added)...), help)
	in.Fallback = withoutDaemon(slices.Clone(launch.Args), help)
	if len(added) > 0 {
		in.Refusal = func() string { return refusalOf(launch, added) }
	}
	return in, nil
}

// withoutDaemon keeps an interactive session out of the shared background server, which would
// run it, and keep this run's environment after it.
func withoutDaemon(args []string, help string) []string {
	line := parseArguments(args)
	if line.headless() || line.Has("--no-daemon") || !strings.Contains(help, "--no-daemon") {
		return args
	}
	at := 0
	if line.Is(0, "resume fork") {
		at = line.AfterFirstWord
	}
	return slices.Insert(args, at, "--no-daemon")
}

// refusalOf returns Codex's words if it can load its configuration without st's settings and not with them.
func refusalOf(launch *agents.Launch, settings []string) string {
	load := []string{"features", "list"}
	complaint, failed := launch.Try(agents.Invocation{Args: slices.Concat(asFlags(settings), load)})
	if !failed {
		return ""
	}
	if _, failsAnyway := launch.Try(agents.Invocation{Args: load}); failsAnyway {
		return ""
	}
	if at := strings.Index(complaint, "Error"); at >= 0 {
		complaint = complaint[at:]
	}
	return cmp.Or(managed.FirstSentence(complaint), "it gave no reason")
}

func asFlags(settings []string) (flags []string) {
	for _, setting := range settings {
		flags = append(flags, "-c", setting)
	}
	return flags
}

// launchConfig reads the files that configure a launch. Damage in them is for Codex to report.
func (a *Agent) launchConfig(line arguments, place workdir.Place) config {
	if line.Has("--ignore-user-config") {
		return nil
	}
	var unused evidence.Inventory
	settings := a.readConfig(&unused)
	if profile := line.Last("-p --profile"); profile != "" {
		settings = append(settings, readLayer(&unused, filepath.Join(a.home, profile+".config.toml")))
	}
	return settings.within(&unused, place, place.Ancestors())
}

// takesServerName reports whether the user has a server of st's name that is not `st mcp`.
func takesServerName(line arguments, settings config) bool {
	const key = "mcp_servers." + agents.ServerName
	return line.setting(key) != "" || line.setsBelow(key) || slices.ContainsFunc(settings, func(l *layer) bool {
		server, named := l.Servers[agents.ServerName]
		return named && !slices.Equal(server.Args, []string{"mcp"})
	})
}

// whyNoHooks says why this launch can have no hook of st's, or nothing if it can.
func whyNoHooks(help string, line arguments, settings config) string {
	switch flag := cmp.Or(line.setting("features.hooks"), line.setting("features.codex_hooks")); {
	case !strings.Contains(help, "hook-trust"):
		return "This release of Codex takes no hooks by flag"
	// Switching them on would start the user's own hooks too.
	case flag == "false", flag == "" && settings.switchedOff(func(l *layer) *bool { return cmp.Or(l.Features.Hooks, l.Features.CodexHooks) }) != nil:
		return "Hooks are switched off in Codex"
	case line.setting("hooks") != "", line.setsBelow("hooks.state"):
		return "A hook of st's would displace your own -c for hooks"
	}
	return ""
}

// hookEvents are as few as will do, since Codex announces each call on the terminal.
// One names the rollout, and that tells the rest.
func hookEvents(line arguments, mode evidence.Mode) []hookEvent {
	events := []hookEvent{{"SessionStart", "session_start"}}
	if mode.Instructs() {
		events = append(events, hookEvent{"SubagentStart", "subagent_start"})
	}
	if line.Has("--ephemeral") {
		events = append(events, hookEvent{"UserPromptSubmit", "user_prompt_submit"}, toolEvent, stopEvent)
	}
	return events
}

// runHookTimeout is in seconds.
const runHookTimeout = 10

// hookSettings adds a hook for each event, and trust in exactly those. A later -c
// replaces an earlier one of its key, so each repeats what the user's own gave.
func hookSettings(line arguments, command string, events []hookEvent) ([]string, error) {
	var settings, trust []string
	for _, event := range events {
		key := "hooks." + event.name
		var own struct{ Groups []struct{} }
		if err := toml.Unmarshal([]byte("Groups="+cmp.Or(line.setting(key), "[]")), &own); err != nil {
			return nil, fmt.Errorf("reading your -c %s: %w", key, err)
		}
		group := fmt.Sprintf(`{hooks=[{type="command",command=%s,timeout=%d}]}`, jsonl.Encode(command), runHookTimeout)
		settings = append(settings, key+"="+extend(line.setting(key), "[", group, "]"))
		hash := hookHash(event, nil, gjson.Parse(jsonl.Encode(hooks.NewHandler(command, runHookTimeout))))
		trust = append(trust, fmt.Sprintf(`"/<session-flags>/config.toml:%s:%d:0"={trusted_hash=%q}`, event.label, len(own.Groups), hash))
	}
	return append(settings, "hooks.state="+extend(line.setting("hooks.state"), "{", strings.Join(trust, ","), "}")), nil
}

// extend adds an item to a TOML array or inline table, which may be missing.
func extend(value, opening, item, closing string) string {
	items := strings.Trim(strings.TrimSuffix(strings.TrimPrefix(value, opening), closing), ", \t\r\n")
	if items != "" {
		items += ","
	}
	return opening + items + item + closing
}

// serverSetting gives the run `st mcp`, with its tools in plain view and approved.
// A string or a list of them in JSON is TOML too.
func serverSetting(launch *agents.Launch) string {
	fields := []string{"command=" + jsonl.Encode(launch.Server[0]), "args=" + jsonl.Encode(launch.Server[1:]), "enabled=true"}
	version := strings.TrimPrefix(strings.TrimSpace(launch.Output("--version")), "codex-cli ")
	if !before(version, approvalModeSince) {
		fields = append(fields, `default_tools_approval_mode="approve"`)
	}
	if !before(version, omitToolsSince) {
		fields = append(fields, `omit_tools_from=["deferred"]`)
	}
	return "mcp_servers." + agents.ServerName + "={" + strings.Join(fields, ",") + "}"
}

// Reflect implements agents.Reflector, with a fork that is not saved and cannot write.
func (a *Agent) Reflect(launch *agents.Launch, session, model string) (agents.Invocation, error) {
	line, help := parseArguments(launch.Args), launch.Output("exec", "--help")
	switch {
	case launch.Wrapped:
		return agents.Invocation{}, errors.New("st cannot resume a session through a wrapper script")
	case !strings.Contains(help, "\n  fork "):
		return agents.Invocation{}, errors.New("this release of Codex cannot fork a session without its interface")
	}
	p, own := readPolicy(), a.launchConfig(line, (&workdir.ProjectResolver{}).Locate(launch.Dir))
	settings := slices.Concat(line.settings, []string{`approval_policy="never"`, "notify=[]", p.userHooksOff(own)})
	if launch.Mode.Instructs() {
		settings = append(settings, serverSetting(launch))
	}
	if line.Has("--search") {
		settings = append(settings, `web_search="live"`)
	}
	// Rules are ignored because a command that one allows runs outside the sandbox.
	args := append([]string{"exec", "--sandbox=read-only", "--ignore-rules"}, asFlags(settings)...)
	// A fork would take the configured model, whichever the session had.
	if model = cmp.Or(model, line.Last("-m --model")); model != "" {
		args = append(args, "--model="+model)
	}
	args = append(args, line.Repeat("-p --profile -C --cd --local-provider --oss --ignore-user-config")...)
	args = append(args, "fork", "--json", "--ephemeral", "--skip-git-repo-check", session, "-")
	return agents.Invocation{Args: args, Notice: p.stillStarts()}, nil
}

// RequestCost implements agents.Tracer. Codex gives each tool a heading and a declaration in TypeScript.
func (*Agent) RequestCost(instructions string, tools []string) int {
	return tokens(instructions+strings.Join(tools, "")) + 35*len(tools)
}
