package copilot

import (
	"cmp"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// st takes no event that comes before a call: there a hook that fails denies the call.
var stopEvents, toolEvents = []string{"agentStop", "sessionEnd"}, []string{"postToolUse", "postToolUseFailure"}

const quiet = " >/dev/null 2>&1 || true"

// quietly keeps the output and the failure of a command from the CLI, which would show the one and may act on the other.
func quietly(command string) string { return command + quiet }

// hookFile has the CLI run a command at some events.
func hookFile(command string, events []string) string {
	type handler struct {
		Type    string `json:"type"`
		Bash    string `json:"bash"`
		Seconds int    `json:"timeoutSec"`
	}
	file := struct {
		Version int                  `json:"version"`
		Hooks   map[string][]handler `json:"hooks"`
	}{1, map[string][]handler{}}
	for _, event := range events {
		file.Hooks[event] = []handler{{"command", command, 5}}
	}
	return jsonl.Encode(file) + "\n"
}

// ReadHook implements agents.Tracer. The input does not name its event, so its fields have to tell.
func (a *Agent) ReadHook(input string) (agents.Hook, bool) {
	if !strings.Contains(input, `"sessionId"`) {
		return agents.Hook{}, false
	}
	event, _ := new(jsonl.Parser).Parse(input)
	hook := agents.Hook{Kind: agents.HookOther, Session: cmp.Or(event.Keep("parentAgentId"), event.Keep("sessionId")), Thread: event.Keep("agentId"), Dir: event.Keep("cwd")}
	if hook.Session == "" || event.Int("timestamp") == 0 {
		return hook, false
	}
	switch hook.Log = a.logOf(hook.Session); {
	case event.Get("toolResult").Exists(), event.Get("toolName").Exists() && event.Get("error").Exists():
		hook.Kind, hook.Event = agents.HookTool, toolEvents[0]
		a.readToolHook(&hook, event)
	case hook.Thread != "":
	case event.Get("prompt").Exists():
		hook.Kind, hook.Event = agents.HookPrompt, "userPromptSubmitted"
	case event.Get("source").Exists():
		hook.Kind, hook.Event = agents.HookSession, "sessionStart"
	case event.Get("stopReason").Exists():
		hook.Kind, hook.Event = agents.HookStop, stopEvents[0]
	case event.Get("reason").Exists():
		hook.Kind, hook.Event = agents.HookStop, stopEvents[1]
	}
	return hook, true
}

func (a *Agent) readToolHook(hook *agents.Hook, event jsonl.Node) {
	args := event.Get("toolArgs")
	if text := args.Keep(); text != "" && text[0] == '{' {
		args, _ = new(jsonl.Parser).Parse(text) // early versions send JSON in a string
	}
	step, succeeded := toolStep(event.Keep("toolName"), args, hook.Dir, a.env.Home), event.Str("toolResult", "resultType") == "success"
	step.Output = cmp.Or(event.Keep("error"), event.Keep("toolResult", "textResultForLlm"))
	finish(&step, succeeded, nil)
	if hook.Step = &step; step.Tool != skillTool {
		return
	}
	hook.Use = &evidence.Use{Kind: evidence.FailedCall, Name: calledSkill(args), By: evidence.ByModel, Refusal: refusal(step.Output, "")}
	if succeeded {
		hook.Use = &evidence.Use{Kind: evidence.Fire, Name: loadedName(hook.Use.Name, step.Output), By: evidence.ByModel}
	}
}

// AnswerHook implements agents.Tracer. The instructions come in a file, which reaches subagents too.
func (*Agent) AnswerHook(agents.Hook, string) string { return "" }
