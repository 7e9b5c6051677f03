package codex

import (
	"fmt"
	"strings"
	"testing"

	"example.com/st/evidence"
)

func describe(step evidence.Step) string {
	words := []any{step.Kind, step.Action, step.Server, step.Tool, step.Text, step.Outcome, step.Child}
	if step.ExitCode != nil {
		words = append(words, *step.ExitCode)
	}
	for _, read := range append(step.Reads, step.Operands...) {
		words = append(words, "<"+read)
	}
	for _, edit := range step.Edits {
		words = append(words, fmt.Sprintf("%s+%d-%d", edit.Path, edit.Added, edit.Removed))
	}
	return strings.Join(strings.Fields(fmt.Sprintln(words...)), " ")
}

func TestSteps(t *testing.T) {
	patch := item(`"type":"custom_tool_call","call_id":"c","name":"apply_patch","input":%s`,
		quote("*** Begin Patch\n*** Update File: x\n@@\n-a\n+b\n+c\n*** End Patch"))
	for _, c := range []struct{ records, want string }{
		{ran("cat x", 2, ""), "tool shell exec_command cat x failed 2 </p/x"},
		{called("shell_command", `{"command":"cat x","workdir":"sub"}`) + answered("Exit code: 0\nOutput:\n"), "tool shell shell_command cat x success 0 </p/sub/x"},
		{called(shellTool, `{"cmd":"make"}`) + answered("aborted by user after 1s"), "tool shell exec_command make aborted"},
		{called(shellTool, `{"cmd":"make"}`), "tool shell exec_command make unknown"},
		{
			called(shellTool, `{"cmd":"make"}`) + strings.Replace(executed("/p", "make", 1, ""), "exec-1", "c", 1) + answered("Process exited with code 1\nOutput:\n"),
			"tool shell exec_command make failed 1",
		},
		{
			called(shellTool, `{"cmd":"make"}`) + answered("Process running with session ID 7\nOutput:\n") +
				strings.ReplaceAll(called("write_stdin", `{"session_id":7}`)+answered("Process exited with code 3\nOutput:\n"), `"c"`, `"d"`),
			"tool shell exec_command make failed 3; tool other write_stdin success",
		},
		{
			scripted(`await tools.exec_command({cmd: "ls"})`, executed("/p", "ls", 0, "")+
				completed(`"type":"McpToolCall","id":"exec-2","server":"db","tool":"query","arguments":{"q":1},"status":"failed"`)+
				completed(`"type":"FileChange","id":"exec-3","changes":{"/p/n":{"type":"add","content":"a\nb\n"},"/p/o":{"type":"delete","content":"a\n"}},"status":"completed"`), ""),
			`tool shell exec_command ls success 0; tool mcp db query {"q":1} failed; tool edit apply_patch success /p/n+2-0 /p/o+0-1`,
		},
		{scripted(`text(await tools.exec_command({cmd: "touch /x"}))`, "", `{"exit_code":1,"output":"denied"}`), "tool shell exec_command touch /x failed 1"},
		{scripted("text(1)", "", "1"), "tool other exec success"},
		{patch + answered("apply_patch verification failed: no such file"), "tool edit apply_patch failed /p/x+2-1"},
		{
			patch + event(`"type":"patch_apply_end","call_id":"c","success":true,"changes":{"/p/x":{"type":"update","unified_diff":"--- x\n+++ x\n@@ -1 +1 @@\n-a\n+b\n"}}`) + answered(""),
			"tool edit apply_patch success /p/x+1-1",
		},
		{
			called("mcp__db__query", "{}") + event(`"type":"mcp_tool_call_end","call_id":"c","invocation":{"server":"db","tool":"query","arguments":{}},"result":{"Err":"down"}`) + answered("down"),
			"tool mcp db query {} failed",
		},
		{called("spawn_agent", "{}") + completed(`"type":"SubAgentActivity","id":"c","agent_thread_id":"kid"`) + answered("{}"), "tool spawn spawn_agent success kid"},
		{called("spawn_agent", "{}") + answered(`{"agent_id":"kid"}`), "tool spawn spawn_agent success kid"},
		{item(`"type":"web_search_call","id":"w","status":"completed"`), "tool search web_search success"},
		{envelope("compacted", `"message":""`), "compaction"},
	} {
		var got []string
		readText(t, opening+c.records, func(step evidence.Step) {
			if step.ID == "" || step.Time == 0 {
				t.Errorf("%+v lacks an id or a time", step)
			}
			if step.Kind != evidence.StepMessage {
				got = append(got, describe(step))
			}
		})
		if got := strings.Join(got, "; "); got != "prompt go; "+c.want {
			t.Errorf("got  %s\nwant prompt go; %s", got, c.want)
		}
	}
}
