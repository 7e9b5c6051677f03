package opencode

import (
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/argv"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/runlog"
	"example.com/st/evidence"
)

const sessionless = "completion mcp debug providers auth agent upgrade uninstall models stats export import github session plugin plug db"

var syntax = argv.Syntax{
	Value: `--log-level --port --hostname --mdns-domain -m --model -s --session --prompt --agent --replay-limit --command --format
		--attach -p --password -u --username --dir --variant`,
	Optional: "--title", List: "--cors -f --file",
}

// StartsNoSession implements agents.Tracer.
func (*Agent) StartsNoSession(args []string) bool {
	line := syntax.Parse(args)
	return line.Has("-h --help -v --version") || line.Is(0, sessionless)
}

// IsHeadless implements agents.Tracer.
func (*Agent) IsHeadless(args []string) bool {
	line := syntax.Parse(args)
	return line.Is(0, "run") && !line.Has("-i --interactive")
}

// OpensSkills implements agents.Tracer: a skill's body is served from memory.
func (*Agent) OpensSkills() bool { return false }

// RequestCost implements agents.Tracer.
func (*Agent) RequestCost(instructions string, tools []string) int {
	if instructions == "" {
		return 0
	}
	return tokens(instructions+toolNames+strings.Join(tools, "")) + 20*len(tools)
}

const toolNames = "\nHere each of these tools has " + agents.ServerName + "_ before its name.\n"

// Instrument implements agents.Tracer. All goes into the variable of settings, which adds to the user's files.
func (a *Agent) Instrument(launch *agents.Launch) (agents.Instrumentation, error) {
	line := launch.Line(syntax)
	in := agents.Instrumentation{Args: launch.Args, Mode: launch.Mode, QuietServer: true, InstructsByFile: true, Fresh: !launch.Wrapped && !line.Has("-c --continue -s --session")}
	if session := line.Last("-s --session"); session != "" && !line.Has("--fork") {
		in.Sessions = []string{session}
	}
	if a.env.Getenv("OPENCODE_DB") == inMemory {
		in.Notices = append(in.Notices, "OPENCODE_DB keeps this session in memory, so only the probe and the model's word show what it used.")
	}
	if line.Is(0, "attach") || line.Has("--attach") {
		in.TracePassively("The turn runs in a server that has read its settings already, so it is observed passively.")
		return in, nil
	}
	if by := a.settingsIn(launch.Dir).Get("mcp." + agents.ServerName); by.Layer != nil && by.Get("command.1").Str != "mcp" && (by.Layer.Managed || by.Get("type").Exists()) {
		in.TracePassively("OpenCode's settings have another entry for an MCP server named st, so the run is traced passively.")
	}
	content, files := a.overlay(), map[string]string{}
	if in.OwnHooks = !line.Has("--pure") && !a.flag(pureFlag); in.OwnHooks {
		files["st.js"] = plugin(launch.Hook...)
		content.Append((&url.URL{Scheme: "file", Path: filepath.Join(launch.Scratch, "st.js")}).String(), "plugin")
	}
	if in.Mode.Instructs() {
		files["st.md"] = launch.Instructions + toolNames
		content.Append(filepath.Join(launch.Scratch, "st.md"), "instructions")
		content.Set(server{Type: "local", Command: launch.Server, Enabled: true}, "mcp", agents.ServerName)
		if whole := content.Get("permission").Str; whole != "" {
			content.Set(map[string]string{"*": whole}, "permission")
		}
		for _, tool := range []string{evidence.ContextTool, evidence.EventTool, evidence.ReflectionTool} {
			content.Set(allow, "permission", agents.ServerName+"_"+tool)
		}
	}
	in.Env = []string{contentVariable + "=" + content.Text()}
	return in, errors.Join(content.Err(), disk.WriteFiles(launch.Scratch, files))
}

// overlay starts the settings of one launch from those that the user has in the variable.
func (a *Agent) overlay() *edit.Document {
	return edit.Parse(contentVariable, a.env.Getenv(contentVariable), edit.JSONCCommas)
}

// ReadHook implements agents.Tracer. The input is that of st's plugin.
func (*Agent) ReadHook(input string) (agents.Hook, bool) {
	if !strings.HasPrefix(input, `{"opencode_event":`) {
		return agents.Hook{}, false
	}
	event := gjson.Parse(input)
	hook := agents.Hook{Kind: agents.HookSession, Event: event.Get("opencode_event").Str, Session: event.Get("session").Str, Dir: event.Get("directory").Str}
	if hook.Event == "session.idle" {
		hook.Kind = agents.HookStop
	}
	return hook, true
}

// AnswerHook implements agents.Tracer.
func (*Agent) AnswerHook(agents.Hook, string) string { return "" }

// RunLogs implements agents.Tracer.
func (a *Agent) RunLogs(run agents.RunSessions) []agents.RunLog {
	sessions, _ := a.list(a.data) // a log that cannot be listed counts as not found
	return slices.DeleteFunc(runlog.Since(sessions.sources(), run.Started), func(log agents.RunLog) bool {
		_, id := splitKey(log.Key)
		top := sessions.top(id)
		return len(run.Sessions) > 0 && !slices.ContainsFunc(run.Sessions, func(s agents.RunSession) bool { return sessions.top(s.ID) == top })
	})
}
