package codex

import (
	"example.com/st/agents"
	"example.com/st/agents/hooks"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

// ReadHook implements agents.Tracer.
func (a *Agent) ReadHook(input string) (agents.Hook, bool) {
	hook, fields := hooks.Parse(input)
	switch hook.Event {
	case "SessionStart", "SubagentStart":
		hook.Kind = agents.HookSession
	case "UserPromptSubmit":
		hook.Kind = agents.HookPrompt
	case "PostToolUse":
		hook.Kind = agents.HookTool
		a.readToolHook(&hook, fields)
	case "Stop", "SessionEnd":
		hook.Kind = agents.HookStop
	case "PreToolUse", "SubagentStop", "PreCompact", "PostCompact":
	default:
		return hook, false
	}
	return hook, true
}

// readToolHook describes a call that has ended. For a command, the hook's folder is
// the one that it ran in, and there is output but no exit code.
func (a *Agent) readToolHook(hook *agents.Hook, fields hooks.Fields) {
	tool, input, response := fields["tool_name"].Str, fields["tool_input"].Raw, fields["tool_response"]
	if tool == "Bash" {
		tool = shellTool
	}
	if tool == shellTool || tool == patchTool {
		input = fields["tool_input"].Get("command").Str
	}
	step := a.toolStep(tool, input, hook.Dir)
	step.ID, hook.Step = fields["tool_use_id"].Str, &step
	switch {
	case response.Get("isError").Bool():
		step.Outcome = evidence.Failed
	case step.Action != evidence.ActionShell:
		step.Outcome = readResult(response.Str).verdict()
	case mayReadSkill(input, hook.Dir):
		// The rollout's own rules, on a log of this one command, give the fire the rollout's id.
		turnID := fields["turn_id"].Str
		r := &rollout{Reading: &logfile.Reading{Log: &evidence.Log{}, Listings: &logfile.Listings{}}, agent: a}
		r.Current = turn{ID: turnID, Key: turnID}
		r.countReads(r.skillReads(command{input, hook.Dir}), result{output: response.Str}, "", step.ID)
		if len(r.Log.Uses) > 0 {
			hook.Use = &r.Log.Uses[0]
		}
	}
}

// AnswerHook implements agents.Tracer. Unlike developer_instructions, a hook's context
// leaves the user's own in place, and reaches a resumed or compacted session.
func (*Agent) AnswerHook(hook agents.Hook, instructions string) string {
	if hook.Kind != agents.HookSession {
		return ""
	}
	return hooks.Answer{Event: hook.Event, Context: instructions}.String()
}
