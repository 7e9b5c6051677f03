package gemini

import (
	"cmp"

	"example.com/st/agents"
	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// ReadHook implements agents.Tracer. A subagent's events bear its parent's session and log.
func (a *Agent) ReadHook(input string) (agents.Hook, bool) {
	event, _ := new(jsonl.Parser).Parse(input)
	hook := agents.Hook{
		Kind: agents.HookOther, Event: event.Keep("hook_event_name"),
		Session: event.Keep("session_id"), Log: event.Keep("transcript_path"), Dir: event.Keep("cwd"),
	}
	switch hook.Event {
	case startEvent:
		hook.Kind = agents.HookSession
	case "BeforeAgent":
		hook.Kind = agents.HookPrompt
	case toolEvent:
		hook.Kind = agents.HookTool
		a.readToolHook(&hook, event)
	case stopEvent, "SessionEnd":
		hook.Kind = agents.HookStop
	case "BeforeTool", "BeforeToolSelection", "BeforeModel", "AfterModel", "PreCompress", "Notification":
	default:
		return hook, false
	}
	// Other agents name some of their events alike, and give them no time.
	return hook, event.Str("timestamp") != ""
}

// readToolHook reads a call that has ended. It has no id, and does not say who asked for it.
func (a *Agent) readToolHook(hook *agents.Hook, event jsonl.Node) {
	args, response := event.Get("tool_input"), event.Get("tool_response")
	step := toolStep(event.Keep("tool_name"), args, hook.Dir, a.env.Home)
	if server := event.Get("mcp_context"); server.Exists() {
		step.Action, step.Server, step.Tool, step.Text = evidence.ActionMCP, server.Keep("server_name"), server.Keep("tool_name"), args.JSON()
	}
	r := result{outcome: evidence.Success, text: response.Get("llmContent").Text(), display: response.Get("returnDisplay")}
	if message := response.Str("error", "message"); message != "" {
		r.outcome, r.text = evidence.Failed, cmp.Or(r.text, message)
	}
	r.finish(&step)
	hook.Step = &step
	if step.Tool == activateTool && step.Server == "" {
		use := r.use(args.Keep("name"))
		hook.Use = &use
	}
}

// AnswerHook implements agents.Tracer. The server's instructions reach subagents too,
// and the CLI tells the model to take no instruction from a hook.
func (*Agent) AnswerHook(agents.Hook, string) string { return "" }
