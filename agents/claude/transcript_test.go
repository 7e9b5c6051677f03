package claude

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/fixtures/loggen"
	"example.com/st/fixtures/logtest"
)

func readUpTo(t interface{ Fatal(...any) }, path string, size int, log *evidence.Log, visit func(evidence.Step)) {
	if err := logtest.ReadUpTo(New(logtest.Env("/h")), path, size, log, &logfile.Listings{}, visit); err != nil {
		t.Fatal(err)
	}
}

func TestPiecesAndSkippingChangeNothing(t *testing.T) {
	home := logtest.Generate(t, loggen.Config{Agent: "claude", Bytes: 8 << 20, Seed: 7})
	sources := logtest.Sources(New(logtest.Env(home.Dir)))
	uses := 0
	check := rapid.Custom(func(t *rapid.T) bool {
		source := rapid.SampledFrom(sources).Draw(t, "log")
		size := int(source.Size)
		var whole, pieces evidence.Log
		readUpTo(t, source.Key, size, &whole, func(evidence.Step) {})
		for _, cut := range logtest.Ends(source, 1).Draw(t, "ends") {
			readUpTo(t, source.Key, cut, &pieces, nil)
		}
		uses += len(whole.Uses)
		return reflect.DeepEqual(whole, pieces)
	})
	for seed := range 100 {
		if !check.Example(seed) {
			t.Fatalf("seed %d: reading in pieces differs from reading every line at once", seed)
		}
	}
	if uses == 0 {
		t.Fatal("no log had a use")
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add(`{"type":"user","message":{"content":"<command-message>a</command-message><command-name>/a</command-name>"}}
{"type":"assistant","message":{"id":"m","content":[{"type":"tool_use","id":"c","name":"Skill","input":{"skill":"a"}},{"type":"tool_use","id":"e","name":"Edit"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c"},{"type":"tool_result","tool_use_id":"e"}]}}
{"type":"user","isMeta":true,"message":{"content":"Base directory for this skill: /a"}}
{"type":"assistant","attributionSkill":"b","message":{"id":"n"}}
{"type":"attachment","attachment":{"type":"skill_listing","content":"- a (b): c\n- d","names":["a"]}}
`, true)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string, subagent bool) {
		path := filepath.Join(dir, map[bool]string{true: "agent-a.jsonl", false: "s.jsonl"}[subagent])
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		var log evidence.Log
		readUpTo(t, path, len(content), &log, func(evidence.Step) {})
		if log.Cursor.Offset > int64(len(content)) {
			t.Errorf("the cursor is at %d of %d", log.Cursor.Offset, len(content))
		}
	})
}
