package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
)

// Headless implements agents.Asker.
func (*Agent) Headless(errand *agents.Errand) (agents.Invocation, error) {
	args := []string{
		"-p", "--output-format=stream-json", "--verbose", "--no-session-persistence", "--strict-mcp-config", "--permission-mode=dontAsk",
		// A skill's body may hold commands that run as it loads.
		`--settings={"disableAllHooks":true,"disableSkillShellExecution":true}`,
	}
	if errand.Trial {
		// Tools that are not named here do not exist, whatever the user's rules or a skill allow.
		args = append(args, "--tools="+skillTool+",Read,Glob,Grep", "--allowedTools="+skillTool)
	} else {
		args = append(args, "--tools=", "--disable-slash-commands", "--setting-sources=user")
	}
	if errand.Model != "" {
		args = append(args, "--model="+errand.Model)
	}
	// Auto-memory would make a folder in the history, and CLAUDECODE marks a nested session.
	return agents.Invocation{Args: args, Env: []string{"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1", "CLAUDECODE="}}, nil
}

// Hear implements agents.Asker.
func (*Agent) Hear(line string, heard *agents.Hearing) {
	event := gjson.Parse(line)
	// A forked skill has no result until its work is done, but that work names the call.
	if parent := cmp.Or(event.Get("parent_tool_use_id").Str, event.Get("tool_use_id").Str); parent != "" {
		if event.Get("subtype").Str != "permission_denied" {
			heard.Settle(parent, true)
		}
		return
	}
	if event.Get("type").Str == "result" {
		heard.Ended, heard.Answer = true, event.Get("result").Str
		if event.Get("is_error").Bool() {
			heard.Failure = cmp.Or(heard.Answer, event.Get("errors.0").Str, event.Get("subtype").Str, "the turn failed")
		}
	}
	for _, block := range event.Get("message.content").Array() {
		switch block.Get("type").Str {
		case "tool_use":
			if block.Get("name").Str == skillTool {
				heard.Pending[block.Get("id").Str] = strings.TrimPrefix(block.Get("input.skill").Str, "/")
			}
		case "tool_result":
			heard.Calls++
			heard.Settle(block.Get("tool_use_id").Str, !block.Get("is_error").Bool())
		}
	}
}
