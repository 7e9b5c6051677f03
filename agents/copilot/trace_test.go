package copilot

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/st/agents"
	"example.com/st/evidence"
	"example.com/st/fixtures/logtest"
)

func TestWhichArgumentsStartNoSession(t *testing.T) {
	for args, want := range map[string]bool{
		"": false, "-p skill": false, "--model gpt -i mcp": false, "--allow-tool shell write": false, "--resume": false, "-sp hello": false,
		"skill list": true, "--log-level debug mcp list": true, "--yolo login": true, "--version": true, "--connect": true,
	} {
		if got := new(Agent).StartsNoSession(strings.Fields(args)); got != want {
			t.Errorf("%q: %t", args, got)
		}
	}
}

func TestFlagsThatKeepTheServerOutMakeARunPassive(t *testing.T) {
	for args, passive := range map[string]bool{
		"-p hi": false, "--available-tools skill st": false, "--deny-tool=shell": false,
		"--available-tools=skill,view": true, "--deny-tool=shell,st": true, "--no-custom-instructions": true,
	} {
		launch := &agents.Launch{Mode: evidence.ModeFull, Args: strings.Fields(args), Scratch: t.TempDir(), Hook: []string{"st", "hook"}, Server: []string{"st", "mcp"}}
		in, err := New(logtest.Env(t.TempDir())).Instrument(launch)
		if err != nil || in.Mode.Instructs() == passive || (len(in.Notices) > 0) != passive {
			t.Errorf("%q: %v, %+v", args, err, in)
		}
		if text, err := os.ReadFile(filepath.Join(launch.Scratch, "plugin", "hooks.json")); err != nil || strings.Contains(string(text), "preToolUse") {
			t.Errorf("a hook could deny a call (%v): %s", err, text)
		}
	}
}

func TestAHooksFieldsTellItsEvent(t *testing.T) {
	agent := New(logtest.Env("/h"))
	for fields, want := range map[string]agents.HookKind{
		`"source":"new","initialPrompt":"hi"`: agents.HookSession, `"prompt":"hi"`: agents.HookPrompt, `"stopReason":"end_turn"`: agents.HookStop,
		`"stopReason":"end_turn","agentId":"a"`: agents.HookOther, `"toolName":"bash","toolArgs":{}`: agents.HookOther,
		`"toolName":"skill","toolArgs":{"skill":"a"},"error":"Skill not found: a"`: agents.HookTool,
	} {
		if hook, ok := agent.ReadHook(`{"sessionId":"s","timestamp":1,` + fields + "}"); !ok || hook.Kind != want {
			t.Errorf("%s: %+v", fields, hook)
		}
	}
	hook, _ := agent.ReadHook(`{"sessionId":"s","timestamp":1,"toolName":"skill","toolArgs":"{\"skill\":\"NOTES\"}",` +
		`"toolResult":{"resultType":"success","textResultForLlm":"Skill \"notes\" loaded."}}`)
	if hook.Use == nil || hook.Use.Kind != evidence.Fire || hook.Use.Name != "notes" {
		t.Errorf("the fire is %+v", hook.Use)
	}
	if _, ok := agent.ReadHook(`{"session_id":"s","hook_event_name":"Stop","tool_input":{"sessionId":"s"}}`); ok {
		t.Error("it takes another agent's event")
	}
}
