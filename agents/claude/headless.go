package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
)

// unattended are the flags of a launch that leaves no session, and refuses whatever it would have to ask about.
func unattended() []string {
	return []string{"-p", "--output-format=stream-json", "--verbose", "--no-session-persistence", "--permission-mode=dontAsk"}
}

// Headless implements agents.HeadlessAgent.
func (a *Agent) Headless(task *agents.HeadlessTask) (agents.Invocation, error) {
	// A skill's body may hold commands that run as it loads.
	args := append(unattended(), `--settings={"disableAllHooks":true,"disableSkillShellExecution":true}`)
	p := a.policyAt(task.Dir)
	if p.serverFile == "" {
		args = append(args, "--strict-mcp-config")
	} else {
		// The administrator's servers have to start, but the model need not have their tools.
		args = append(args, "--disallowedTools=mcp__*")
	}
	if task.TriggerTest {
		// Tools that are not named here do not exist, whatever the user's rules or a skill allow.
		args = append(args, "--tools="+skillTool+",Read,Glob,Grep", "--allowedTools="+skillTool)
	} else {
		args = append(args, "--tools=", "--disable-slash-commands", "--setting-sources=user")
	}
	if task.Model != "" {
		args = append(args, "--model="+task.Model)
	}
	// Auto-memory would make a folder in the history, and CLAUDECODE marks a nested session.
	return agents.Invocation{Args: args, Env: []string{"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1", "CLAUDECODE="}, Notice: p.stillStarts()}, nil
}

// ReadOutput implements agents.HeadlessAgent.
func (*Agent) ReadOutput(line string, output *agents.HeadlessOutput) {
	event := gjson.Parse(line)
	// A forked skill has no result until its work is done, but that work names the call.
	if parent := cmp.Or(event.Get("parent_tool_use_id").Str, event.Get("tool_use_id").Str); parent != "" {
		// A call that lacks only an approval, as when a policy ignores --allowedTools, was the model's choice all the same.
		if event.Get("subtype").Str != "permission_denied" || event.Get("decision_reason_type").Str == "mode" {
			output.FinishCall(parent, true)
		}
		return
	}
	if event.Get("type").Str == "result" {
		output.Ended, output.Answer = true, event.Get("result").Str
		if event.Get("is_error").Bool() {
			output.Failure = cmp.Or(output.Answer, event.Get("errors.0").Str, event.Get("subtype").Str, "the turn failed")
		}
	}
	for _, block := range event.Get("message.content").Array() {
		switch block.Get("type").Str {
		case "tool_use":
			if block.Get("name").Str == skillTool {
				output.Pending[block.Get("id").Str] = strings.TrimPrefix(block.Get("input.skill").Str, "/")
			} else if tool, own := strings.CutPrefix(block.Get("name").Str, serverTools); own {
				output.NoteOwnCall(tool, block.Get("input").Raw)
			}
		case "tool_result":
			output.Calls++
			output.FinishCall(block.Get("tool_use_id").Str, !block.Get("is_error").Bool())
		}
	}
}
