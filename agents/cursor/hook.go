package cursor

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/hooks"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

// ReadEditorHook implements agents.Editor. Cursor has an event for all tools, with the call's id and
// outcome, and older ones for a few, with neither.
func (a *Agent) ReadEditorHook(input, dir string) (agents.Hook, bool) {
	// Every other agent's hook comes through here, and is spared the parsing.
	if !strings.Contains(input, `"conversation_id"`) {
		return agents.Hook{}, false
	}
	f := hooks.Fields(gjson.Parse(input).Map())
	if f["conversation_id"].Str == "" || !f["cursor_version"].Exists() && !f["workspace_roots"].Exists() && !f["generation_id"].Exists() {
		return agents.Hook{}, false
	}
	hook := agents.Hook{Kind: agents.HookTool, Event: f["hook_event_name"].Str, Session: f["conversation_id"].Str}
	hook.Dir = cmp.Or(f["cwd"].Str, f["workspace_roots"].Get("0").Str, dir)
	step := new(evidence.ToolStep(f["tool_name"].Str, hook.Dir))
	step.ID = f["tool_use_id"].Str
	call := func(tool, file, command string) {
		if file != "" {
			file = shell.Abs(file, hook.Dir, a.env.Home)
		}
		if name, isMCP := strings.CutPrefix(tool, "MCP:"); isMCP {
			step.Tool, step.Action = name, evidence.ActionMCP
		} else {
			step.Tool = tool
			describe(step, file, command, a.env.Home)
		}
	}
	switch hook.Event {
	case "postToolUse", "postToolUseFailure":
		args := f["tool_input"]
		call(step.Tool, cmp.Or(args.Get("file_path").Str, args.Get("path").Str), args.Get("command").Str)
		step.Outcome = hookOutcome(step, f)
	case "afterShellExecution":
		call("Shell", "", f["command"].Str)
	case "afterFileEdit":
		call("Write", f["file_path"].Str, "")
		step.Outcome = evidence.Success
	case "afterMCPExecution":
		step.Action = evidence.ActionMCP
	case "stop", "sessionEnd":
		hook.Kind, step = agents.HookStop, nil
	default:
		hook.Kind, step = agents.HookOther, nil
	}
	hook.Step = step
	return hook, true
}

func hookOutcome(step *evidence.Step, f hooks.Fields) evidence.Outcome {
	// The output is JSON in a string.
	code := gjson.Get(f["tool_output"].Str, "exitCode")
	switch {
	case f["is_interrupt"].Bool():
		return evidence.Aborted
	case f["hook_event_name"].Str == "postToolUseFailure", step.Action == evidence.ActionShell && code.Int() != 0:
		return evidence.Failed
	}
	return evidence.Success
}
