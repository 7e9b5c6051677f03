package gemini

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/fixtures/loggen"
	"example.com/st/fixtures/logtest"
)

type fataler interface{ Fatal(...any) }

func inHome(home string) *Agent {
	return New(logtest.Env(home))
}

func readUpTo(t fataler, path string, size int, log *evidence.Log, visit func(evidence.Step)) {
	if err := logtest.ReadUpTo(inHome("/h"), path, size, log, &logfile.Listings{}, visit); err != nil {
		t.Fatal(err)
	}
}

// readChat reads a log of a session that started in /p.
func readChat(t *testing.T, dir, name, content string) (log *evidence.Log, steps []evidence.Step) {
	t.Helper()
	path := filepath.Join(dir, "chats", name)
	for _, err := range []error{
		os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600),
		os.WriteFile(filepath.Join(dir, ".project_root"), []byte("/p"), 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	log = &evidence.Log{}
	readUpTo(t, path, len(content), log, func(step evidence.Step) { steps = append(steps, step) })
	return log, steps
}

func TestPiecesAndOrderChangeNothing(t *testing.T) {
	home := logtest.Generate(t, loggen.Config{Agent: "gemini", Bytes: 6 << 20, Seed: 7})
	sources := logtest.Sources(inHome(home.Dir))
	var whole []*evidence.Log
	messages, output := map[string]bool{}, int64(0)
	for _, source := range sources {
		whole = append(whole, &evidence.Log{})
		readUpTo(t, source.Key, int(source.Size), whole[len(whole)-1], func(step evidence.Step) {
			if step.Kind == evidence.StepMessage && !messages[step.ID] {
				messages[step.ID] = true
				output += step.Tokens.Output
			}
		})
	}
	if len(messages) != home.Messages || output != home.OutputTokens {
		t.Errorf("%d messages with %d output tokens, want %d with %d", len(messages), output, home.Messages, home.OutputTokens)
	}
	summary := func(logs []*evidence.Log) (lines []string) {
		for _, a := range evidence.Activations(logs, evidence.Window{}) {
			lines = append(lines, fmt.Sprint(a.Use, a.Log.Key, a.Log.Session, a.Log.Thread, a.Log.Dir, a.Log.Model, a.Log.BadLines))
		}
		return lines
	}
	want := summary(whole)
	if len(want) == 0 {
		t.Fatal("no log had a use")
	}
	inPieces := rapid.Custom(func(t *rapid.T) (logs []*evidence.Log) {
		for _, source := range rapid.Permutation(sources).Draw(t, "order") {
			log := &evidence.Log{}
			for _, cut := range logtest.Ends(source, 1).Draw(t, "ends") {
				readUpTo(t, source.Key, cut, log, nil)
			}
			logs = append(logs, log)
		}
		return logs
	})
	for seed := range 20 {
		if !slices.Equal(summary(inPieces.Example(seed)), want) {
			t.Fatalf("seed %d: reading in pieces differs from reading every line at once", seed)
		}
	}
}

// tour has one of each kind of step, and what only looks like one.
const tour = `{"sessionId":"s","startTime":"2027-03-01T10:00:00.000Z","kind":"main"}
{"id":"c0","timestamp":"2027-03-01T10:00:00.000Z","type":"user","content":[{"text":"<session_context>x</session_context>"}]}
{"id":"u1","timestamp":"2027-03-01T10:00:01.000Z","type":"user","content":[{"text":"<hook_context>x</hook_context>\n\nfix @a.md"},{"text":"\n--- Content from referenced files ---"},{"text":"\nContent from @a.md:\n"},{"text":"x"}]}
{"id":"m1","timestamp":"2027-03-01T10:00:02.000Z","type":"gemini","content":"","tokens":{"input":100,"output":5,"cached":60,"thoughts":2},"model":"g"}
{"id":"m1","timestamp":"2027-03-01T10:00:02.000Z","type":"gemini","content":"","tokens":{"input":100,"output":5,"cached":60,"thoughts":2},"model":"g","toolCalls":[{"id":"a","name":"activate_skill","args":{"name":"n"},"status":"scheduled"}]}
{"id":"m1","timestamp":"2027-03-01T10:00:02.000Z","type":"gemini","content":"","tokens":{"input":100,"output":5,"cached":60,"thoughts":2},"model":"g","toolCalls":[{"id":"a","name":"activate_skill","args":{"name":"n"},"status":"success","timestamp":"2027-03-01T10:00:03.000Z"}]}
{"id":"u2","timestamp":"2027-03-01T10:00:03.000Z","type":"user","content":[{"functionResponse":{"id":"a","name":"activate_skill","response":{"output":"x"}}}]}
{"id":"u3","timestamp":"2027-03-01T10:00:04.000Z","type":"user","content":[{"text":"<state_snapshot>x</state_snapshot>"}]}
{"id":"e1","timestamp":"2027-03-01T10:00:04.000Z","type":"gemini","content":[{"text":"Got it."}]}
{"id":"e2","timestamp":"2027-03-01T10:00:04.001Z","type":"user","content":[{"text":"fix @a.md"}]}
{"$patch":{"removeIds":["u1","m1"]}}
{"id":"m2","timestamp":"2027-03-01T10:00:05.000Z","type":"gemini","content":"","tokens":null,"model":"g","toolCalls":[{"id":"b","name":"run_shell_command","args":{"command":"cat x.md && go test","dir_path":"sub"},"status":"success","result":[{"functionResponse":{"id":"b","response":{"output":"<untrusted_context>\nOutput: Exit Code: 7\nExit Code: 2\nProcess Group PGID: 9\n</untrusted_context>"}}}]},{"id":"c","name":"write_file","args":{"file_path":"w","content":"1\n2\n3\n"},"status":"success","resultDisplay":{"diffStat":{"model_added_lines":1,"model_removed_lines":4}}},{"id":"d","name":"replace","args":{"file_path":"/r","old_string":"a","new_string":"b\nc"},"status":"cancelled"},{"id":"e","name":"mcp_my_db_run_query","displayName":"run_query (my_db MCP Server)","args":{"q":1},"status":"error"},{"id":"f","name":"invoke_agent","status":"success","agentId":"kid"},{"id":"g","name":"read_file","args":{"file_path":"y"},"status":"scheduled"}]}
{"$set":{"messages":[{"id":"u3","type":"user","content":[{"text":"<state_snapshot>x</state_snapshot>"}]}]}}
{"$set":{"messages":[{"id":"u4","type":"user","content":[{"text":"<state_snapshot>y</state_snapshot>"}]}]}}
`

func TestSteps(t *testing.T) {
	log, steps := readChat(t, t.TempDir(), "s.jsonl", tour)
	var got []string
	for _, s := range steps {
		words := []any{s.Kind, s.ID, s.Action, s.Server, s.Tool, s.Outcome, s.Text, s.Child, strings.Join(append(s.Reads, s.Operands...), ",")}
		if s.ExitCode != nil {
			words = append(words, *s.ExitCode)
		}
		for _, edit := range s.Edits {
			words = append(words, edit.Path, edit.Added, edit.Removed)
		}
		if s.Tokens.Total() > 0 {
			words = append(words, s.Tokens.Input, s.Tokens.Output, s.Tokens.CacheRead)
		}
		got = append(got, strings.Join(strings.Fields(fmt.Sprintln(words...)), " "))
	}
	want := []string{
		"prompt u1 fix @a.md /p/a.md",
		"message m1 40 7 60",
		"tool m1/a skill activate_skill success",
		"compaction u3",
		"message m2",
		"tool m2/b shell run_shell_command failed cat x.md && go test /p/sub/x.md 2",
		"tool m2/c edit write_file success /p/w 1 4",
		"tool m2/d edit replace aborted /r 2 1",
		`tool m2/e mcp my_db run_query failed {"q":1}`,
		"tool m2/f spawn invoke_agent success kid",
		"compaction u4",
		"tool m2/g read read_file unknown /p/y",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if len(log.Uses) != 1 || len(log.Uses[0].Messages) != 1 || len(log.Uses[0].Tools) != 6 {
		t.Errorf("the skill's span does not outlast the compression: %+v", log.Uses)
	}
}

// asDocument is a log of lines in the form that early versions write.
func asDocument(t fataler, lines string) string {
	var messages []json.RawMessage
	for line := range strings.Lines(lines) {
		if strings.HasPrefix(line, `{"id"`) {
			messages = append(messages, json.RawMessage(line))
		}
	}
	list, err := json.MarshalIndent(messages, " ", " ")
	if err != nil {
		t.Fatal(err)
	}
	return `{"sessionId": "s", "startTime": "2027-03-01T10:00:00.000Z", "messages": ` + string(list) + "}"
}

func TestDocumentCutAtAnyByte(t *testing.T) {
	dir, document := t.TempDir(), asDocument(t, tour)
	lines, _ := readChat(t, dir, "s.jsonl", tour)
	for cut := 0; cut < len(document); cut += 7 {
		log, _ := readChat(t, dir, "s.json", document[:cut])
		if err := os.WriteFile(log.Key, []byte("\uFEFF"+document), 0o600); err != nil {
			t.Fatal(err)
		}
		readUpTo(t, log.Key, len(document), log, nil)
		if !reflect.DeepEqual(log.Uses, lines.Uses) || len(log.LostUses) > 0 || log.BadLines > 0 || log.Session != "s" {
			t.Fatalf("after a reading of %d bytes: %+v", cut, log)
		}
	}
}

func FuzzChat(f *testing.F) {
	f.Add(tour, false)
	f.Add(asDocument(f, tour), true)
	f.Add(strings.ReplaceAll(tour, `"id":"a"`, `"id":"activate_skill-1-f"`), false)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string, document bool) {
		log, _ := readChat(t, dir, map[bool]string{true: "s.json", false: "s.jsonl"}[document], content)
		if log.Cursor.Offset > int64(len(content)) || len(log.Uses) > 0 && !log.Understood {
			t.Errorf("%+v", log)
		}
	})
}

func TestARenamedSkillToolIsNotUnderstood(t *testing.T) {
	const reply = `{"id":"m%d","timestamp":"2027-03-01T10:00:02.000Z","type":"gemini","content":"","model":"g","toolCalls":[{"id":"a","name":%q,"args":{"name":"a"},"status":"success"}]}` + "\n"
	for tool, want := range map[string]bool{"use_skill": true, "loadSkill": true, "read_file": false, "mcp_docs_find_skill": false} {
		path := filepath.Join(t.TempDir(), "session-a.jsonl")
		content := `{"sessionId":"s","startTime":"2027-03-01T10:00:00.000Z"}` + "\n" + fmt.Sprintf(reply, 1, "glob") + fmt.Sprintf(reply, 2, tool)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		var log evidence.Log
		if readUpTo(t, path, len(content), &log, nil); log.Cursor.NotUnderstood != want {
			t.Errorf("%s: not understood is %t", tool, !want)
		}
	}
}
