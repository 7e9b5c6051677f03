package shareonly

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/hooks"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

// ReadHook reports whether a hook's input is Cursor's or Windsurf's, and whose. Dir is where the hook
// runs, which stands in for a folder that the input does not name.
func ReadHook(input, dir, home string) (agent string, hook agents.Hook, ok bool) {
	// Every other agent's hook comes through here, and is spared the parsing.
	if !strings.Contains(input, `"conversation_id"`) && !strings.Contains(input, `"agent_action_name"`) {
		return "", hook, false
	}
	switch f := hooks.Fields(gjson.Parse(input).Map()); {
	case f["agent_action_name"].Str != "":
		return "windsurf", windsurf(f, dir, home), true
	case f["conversation_id"].Str != "" && (f["cursor_version"].Exists() || f["workspace_roots"].Exists() || f["generation_id"].Exists()):
		return "cursor", cursor(f, dir, home), true
	}
	return "", hook, false
}

// windsurf tells nothing of how a command ended. Its other events come only after a success.
func windsurf(f hooks.Fields, dir, home string) agents.Hook {
	info := f["tool_info"]
	hook := agents.Hook{Kind: agents.HookTool, Event: f["agent_action_name"].Str, Session: f["trajectory_id"].Str, Dir: cmp.Or(info.Get("cwd").Str, dir)}
	step := &evidence.Step{Kind: evidence.StepTool, Tool: strings.TrimPrefix(hook.Event, "post_"), Outcome: evidence.Success, Private: evidence.Private{Dir: hook.Dir}}
	switch hook.Event {
	case "post_run_command":
		step.Outcome = evidence.Unknown
		shell.Describe(step, info.Get("command_line").Str, home)
	case "post_write_code":
		wrote(step, info.Get("file_path").Str, home)
	case "post_read_code":
		step.Action, step.Reads = evidence.ActionRead, []string{shell.Abs(info.Get("file_path").Str, step.Dir, home)}
	case "post_mcp_tool_use":
		step.Action, step.Server, step.Tool = evidence.ActionMCP, info.Get("mcp_server_name").Str, info.Get("mcp_tool_name").Str
	case "post_cascade_response":
		hook.Kind, step = agents.HookStop, nil
	default:
		hook.Kind, step = agents.HookOther, nil
	}
	hook.Step = step
	return hook
}

// cursor has an event for all tools, with the call's id and outcome, and older ones for a few, with neither.
func cursor(f hooks.Fields, dir, home string) agents.Hook {
	hook := agents.Hook{Kind: agents.HookTool, Event: f["hook_event_name"].Str, Session: f["conversation_id"].Str}
	hook.Dir = cmp.Or(f["cwd"].Str, f["workspace_roots"].Get("0").Str, dir)
	step := new(evidence.ToolStep(f["tool_name"].Str, hook.Dir))
	step.ID = f["tool_use_id"].Str
	switch hook.Event {
	case "postToolUse", "postToolUseFailure":
		cursorTool(step, f, home)
	case "afterShellExecution":
		step.Tool = "Shell"
		shell.Describe(step, f["command"].Str, home)
	case "afterFileEdit":
		step.Tool, step.Outcome = "Write", evidence.Success
		wrote(step, f["file_path"].Str, home)
	case "afterMCPExecution":
		step.Action = evidence.ActionMCP
	case "stop", "sessionEnd":
		hook.Kind, step = agents.HookStop, nil
	default:
		hook.Kind, step = agents.HookOther, nil
	}
	hook.Step = step
	return hook
}

func cursorTool(step *evidence.Step, f hooks.Fields, home string) {
	input := f["tool_input"]
	file := cmp.Or(input.Get("file_path").Str, input.Get("path").Str)
	switch tool, isMCP := strings.CutPrefix(step.Tool, "MCP:"); {
	case isMCP:
		step.Action, step.Tool = evidence.ActionMCP, tool
	case tool == "Shell":
		shell.Describe(step, input.Get("command").Str, home)
	case tool == "Write", tool == "Delete":
		wrote(step, file, home)
	case tool == "Read":
		step.Action, step.Reads = evidence.ActionRead, []string{shell.Abs(file, step.Dir, home)}
	case tool == "Grep":
		step.Action = evidence.ActionSearch
	}
	// The output is JSON in a string.
	code := gjson.Get(f["tool_output"].Str, "exitCode")
	switch {
	case f["is_interrupt"].Bool():
		step.Outcome = evidence.Aborted
	case f["hook_event_name"].Str == "postToolUseFailure", step.Action == evidence.ActionShell && code.Int() != 0:
		step.Outcome = evidence.Failed
	default:
		step.Outcome = evidence.Success
	}
}

func wrote(step *evidence.Step, file, home string) {
	step.Action = evidence.ActionEdit
	if file != "" {
		step.Edits = []evidence.Edit{{Path: shell.Abs(file, step.Dir, home)}}
	}
}
