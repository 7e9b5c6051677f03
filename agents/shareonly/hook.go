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

// ReadEditorHook implements agents.Editor. Of these agents only Windsurf has hooks that st reads.
func (a *Agent) ReadEditorHook(input, dir string) (agents.Hook, bool) {
	// Every other agent's hook comes through here, and is spared the parsing.
	if a.name != "windsurf" || !strings.Contains(input, `"agent_action_name"`) {
		return agents.Hook{}, false
	}
	f := hooks.Fields(gjson.Parse(input).Map())
	return windsurf(f, dir, a.userHome), f["agent_action_name"].Str != ""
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
		step.Action = evidence.ActionEdit
		if file := info.Get("file_path").Str; file != "" {
			step.Edits = []evidence.Edit{{Path: shell.Abs(file, step.Dir, home)}}
		}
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
