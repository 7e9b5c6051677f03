package codex

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/fixtures/logtest"
)

// The functions here write the records of rollouts. The home is /h, and sessions work in /p.

func agentIn(home string) *Agent {
	return New(logtest.Env(home))
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSpace(quoted.String())
}

func envelope(kind, format string, args ...any) string {
	return fmt.Sprintf(`{"timestamp":"2027-03-10T10:00:00.000Z","type":%q,"payload":{%s}}`+"\n", kind, fmt.Sprintf(format, args...))
}

func item(format string, args ...any) string  { return envelope("response_item", format, args...) }
func event(format string, args ...any) string { return envelope("event_msg", format, args...) }

// id makes ids of version 7 that sort by n.
func id(n int) string { return fmt.Sprintf("01a00000-%04d-7000-8000-000000000000", n) }

func meta(n int, more string) string {
	return envelope("session_meta", `"id":%q,"timestamp":"2027-03-10T09:00:%02d.000Z","cwd":"/p"%s`, id(n), n, more)
}

func started(n int) string { return event(`"type":"task_started","turn_id":%q`, id(n)) }

func said(role, text string) string {
	return item(`"type":"message","role":%q,"content":[{"type":"input_text","text":%s}]`, role, quote(text))
}

func prompt(text string) string {
	return said("user", text) + event(`"type":"user_message","message":%s`, quote(text))
}

func skillPath(name string) string { return "/p/.agents/skills/" + name + "/SKILL.md" }
func skillText(name string) string {
	return "---\nname: " + name + "\ndescription: Does it.\n---\nBody.\n"
}

func mentioned(name string) string {
	return said("user", "<skill>\n<name>"+name+"</name>\n<path>"+skillPath(name)+"</path>\n"+skillText(name)+"\n</skill>")
}

func listed(names ...string) string {
	text := "\n## Skills\n### Skill roots\n- `r0` = `/p/.agents/skills`\n### Available skills\n"
	for _, name := range names {
		text += fmt.Sprintf("- %s: (file: r0/%[1]s/SKILL.md)\n", name)
	}
	return said("developer", listingTag+text+listingEndTag)
}

func called(tool, arguments string) string {
	return item(`"type":"function_call","name":%q,"arguments":%s,"call_id":"c"`, tool, quote(arguments))
}

func answered(output string) string {
	return item(`"type":"function_call_output","call_id":"c","output":%s`, quote(output))
}

// ran is a direct call with its result, and no item.
func ran(command string, exit int, output string) string {
	return called(shellTool, `{"cmd":`+quote(command)+`}`) + answered(fmt.Sprintf("Wall time: 0.1 seconds\nProcess exited with code %d\nOutput:\n%s", exit, output))
}

func loaded(name string) string { return ran("cat "+skillPath(name), 0, skillText(name)) }

// scripted is a code-mode call, the items that it leaves, and what it prints.
func scripted(script, items, printed string) string {
	return item(`"type":"custom_tool_call","call_id":"s","name":"exec","input":%s`, quote(script)) + items +
		item(`"type":"custom_tool_call_output","call_id":"s","output":[{"text":"Script completed\nOutput:\n"},{"text":%s}]`, quote(printed))
}

// completed is an item of the opening turn.
func completed(format string, args ...any) string {
	return event(`"type":"item_completed","turn_id":%q,"item":{%s}`, id(2), fmt.Sprintf(format, args...))
}

func executed(dir, command string, exit int, output string) string {
	return completed(`"type":"CommandExecution","id":"exec-1","command":["/bin/bash","-lc",%s],"cwd":"file://%s","aggregated_output":%s,"exit_code":%d`,
		quote(command), dir, quote(output), exit)
}

func counted(total, last int) string {
	return event(`"type":"token_count","info":{"total_token_usage":{"total_tokens":%d},"last_token_usage":{"input_tokens":%d,"cached_input_tokens":1}}`, total, last)
}

var (
	replied = said("assistant", "Done.")
	done    = event(`"type":"task_complete"`)
)

func writeRollout(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readText(t *testing.T, text string, visit func(evidence.Step)) *evidence.Log {
	t.Helper()
	log := &evidence.Log{}
	if err := logtest.ReadUpTo(agentIn("/h"), writeRollout(t, text), len(text), log, &logfile.Listings{}, visit); err != nil {
		t.Fatal(err)
	}
	return log
}
