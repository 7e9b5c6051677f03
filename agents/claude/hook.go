package claude

import (
	"cmp"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/chars"
	"example.com/st/agents/hooks"
	"example.com/st/evidence"
)

// pluginTools starts the names of st's tools when a plugin brings the server.
const pluginTools = "mcp__plugin_" + agents.ServerName + "_" + agents.ServerName + "__"

// ReadHook implements agents.Tracer.
func (a *Agent) ReadHook(input string) (agents.Hook, bool) {
	hook, fields := hooks.Parse(input)
	switch hook.Event {
	case "SessionStart":
		// With a prompt on its command line, the interactive client does not wait for servers.
		hook.Kind, hook.AwaitServer = agents.HookSession, fields["source"].Str == "startup" || fields["source"].Str == "resume"
	case "SubagentStart":
		hook.Kind = agents.HookSession
	case "UserPromptSubmit":
		hook.Kind = agents.HookPrompt
	case "UserPromptExpansion":
		if name := fields["command_name"].Str; name != "" && fields["expansion_type"].Str == "slash_command" {
			hook.Use = &evidence.Use{Kind: evidence.Fire, Name: name, By: evidence.ByUser}
		}
	case "PostToolUse", "PostToolUseFailure":
		hook.Kind = agents.HookTool
		a.readToolHook(&hook, fields)
	case "PreToolUse":
		if tool, ours := strings.CutPrefix(fields["tool_name"].Str, pluginTools); ours {
			hook.Step = &evidence.Step{Kind: evidence.StepTool, Server: agents.ServerName, Tool: tool}
		}
	case "Stop", "SessionEnd":
		hook.Kind = agents.HookStop
	case "SubagentStop", "PreCompact", "Notification":
	default:
		return hook, false
	}
	return hook, true
}

func (a *Agent) readToolHook(hook *agents.Hook, fields hooks.Fields) {
	input, response := fields["tool_input"], fields["tool_response"]
	step := toolStep(fields["tool_name"].Str, input, hook.Dir, a.env.Home)
	step.ID, step.Outcome = fields["tool_use_id"].Str, evidence.Success
	switch {
	case fields["is_interrupt"].Bool(), response.Get("interrupted").Bool():
		step.Outcome = evidence.Aborted
	case hook.Event == "PostToolUseFailure":
		fail(&step, fields["error"].Str)
	case response.Get("backgroundTaskId").Exists():
		step.Outcome = evidence.Unknown
	}
	hook.Step = &step
	if step.Tool == skillTool {
		name := strings.TrimPrefix(cmp.Or(response.Get("commandName").Str, input.Get("skill").Str), "/")
		hook.Use = &evidence.Use{ID: step.ID, Kind: evidence.Fire, Name: chars.Cut(name, 200, "…"), By: evidence.ByModel}
		if step.Outcome != evidence.Success {
			hook.Use.Kind, hook.Use.Refusal = evidence.FailedCall, refusal("", fields["error"].Str)
		}
	}
}

// AnswerHook implements agents.Tracer. The server's instructions reach the main thread;
// a subagent gets the tools without them.
func (*Agent) AnswerHook(hook agents.Hook, instructions string) string {
	switch {
	case hook.Event == "SubagentStart":
		return hooks.Answer{Event: hook.Event, Context: instructions}.String()
	case hook.Event == "PreToolUse" && hook.Step != nil:
		return hooks.Answer{Event: hook.Event, Decision: "allow"}.String()
	}
	return ""
}
