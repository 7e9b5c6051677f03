package opencode

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"example.com/st/agents/logfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/fixtures/loggen"
	"example.com/st/fixtures/logtest"
)

// history is one long generated session, whose database stays open as it does while OpenCode runs.
type history struct {
	t    *testing.T
	home string
	db   *sqlite3.Conn
}

func newHistory(t *testing.T) *history {
	t.Helper()
	home := logtest.Generate(t, loggen.Config{Agent: "opencode", Shape: loggen.OneFile, Bytes: 5 << 20, Skills: 8, Seed: 1}).Dir
	db, err := sqlite3.Open(filepath.Join(home, ".local/share/opencode/opencode.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return &history{t, home, db}
}

func (h *history) exec(format string, args ...any) {
	h.t.Helper()
	if err := h.db.Exec(fmt.Sprintf(format, args...)); err != nil {
		h.t.Fatal(err)
	}
}

// read goes on with the one session of a home.
func read(t *testing.T, home string, log *evidence.Log) *evidence.Log {
	t.Helper()
	agent := New(logtest.Env(home))
	sources, problems := agent.Logs()
	if len(sources) != 1 || problems != nil {
		t.Fatalf("sessions %v, problems %v", sources, problems)
	}
	if sources[0].Unchanged(log.Cursor, agent.Parser()) {
		t.Fatal("the session seems not to have changed")
	}
	if err := (&logfile.Reading{Source: sources[0], Log: log}).Read(agent, &workdir.ProjectResolver{}); err != nil {
		t.Fatal(err)
	}
	return log
}

func TestReadingAsRowsArriveEqualsReadingOnce(t *testing.T) {
	h := newHistory(t)
	whole := read(t, h.home, &evidence.Log{})
	h.exec(`CREATE TABLE messages AS SELECT * FROM message; CREATE TABLE parts AS SELECT * FROM part; CREATE TABLE events AS SELECT * FROM event;
		DELETE FROM message; DELETE FROM part; DELETE FROM event`)
	log, fires := &evidence.Log{}, 0
	// Ids count the rows, so a piece may end in the middle of a message. The undone turns come last, and out of order.
	for end := 1; end < 8000; end += 197 {
		h.exec(`INSERT OR IGNORE INTO message SELECT * FROM messages WHERE id < 'msg_%012x';
			INSERT OR IGNORE INTO part SELECT * FROM parts WHERE id < 'prt_%012[1]x'; UPDATE event_sequence SET seq = %[1]d`, end)
		if fires = len(read(t, h.home, log).Uses); !reflect.DeepEqual(log.Uses, read(t, h.home, &evidence.Log{}).Uses) {
			t.Fatalf("the uses differ after %d rows", end)
		}
	}
	h.exec(`INSERT OR IGNORE INTO message SELECT * FROM messages; INSERT OR IGNORE INTO part SELECT * FROM parts;
		INSERT INTO event SELECT * FROM events; UPDATE event_sequence SET seq = 0`)
	if read(t, h.home, log); fires < 10 || !reflect.DeepEqual(log.Uses, whole.Uses) || log.LostUses != nil {
		t.Errorf("%d uses and %d lost ones, want %d", len(log.Uses), len(log.LostUses), len(whole.Uses))
	}
}

func TestSettledTurnsAreNotReadAgain(t *testing.T) {
	h := newHistory(t)
	log := read(t, h.home, &evidence.Log{})
	h.exec("UPDATE part SET data = 'damaged' WHERE rowid < 100; UPDATE event_sequence SET seq = seq + 1")
	if read(t, h.home, log).BadLines != 0 || read(t, h.home, &evidence.Log{}).BadLines == 0 {
		t.Error("only a reading from the start may meet the damage")
	}
}

// Before there were events, an undo left nothing of a turn.
func TestDeletedRowsLoseNoFire(t *testing.T) {
	h := newHistory(t)
	ids := func(log *evidence.Log) (ids []string) {
		for _, use := range slices.Concat(log.Uses, log.LostUses) {
			ids = append(ids, use.ID)
		}
		return slices.Sorted(slices.Values(ids))
	}
	log := read(t, h.home, &evidence.Log{})
	want := ids(log)
	h.exec("DROP TABLE event; DROP TABLE event_sequence; DELETE FROM message WHERE rowid > 100")
	if got := ids(read(t, h.home, log)); !slices.Equal(got, want) || log.LostUses == nil {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestEachFormOfUse(t *testing.T) {
	const note = `\n\nBase directory for this skill: /s/notes\nRelative paths in this skill (e.g., scripts/, references/) are relative to this base directory.`
	tool := func(name, state string) string {
		return `{"type":"tool","tool":"` + name + `","callID":"c","state":{"time":{"start":1800000000000},` + state + "}}"
	}
	refusal := func(text string) string {
		return tool("skill", `"status":"error","input":{"name":"a"},"error":"`+text+`"`)
	}
	describe := func(kind evidence.UseKind, name, path string, refusal evidence.Refusal) string {
		return fmt.Sprintln(kind, name, path, refusal)
	}
	for _, c := range []struct{ role, part, want string }{
		{"user", `{"type":"text","text":"Body.` + note + `\n\nnow"}`, describe(evidence.Fire, "notes", "/s/notes/SKILL.md", "")},
		{"user", `{"type":"text","synthetic":true,"text":"Body.` + note + `"}`, ""},
		{"user", `{"type":"text","text":"/notes now"}`, ""},
		{"assistant", `{"type":"text","text":"Body.` + note + `"}`, ""},
		{"assistant", tool("skill", `"status":"completed","metadata":{"name":"a","dir":"/s/b"}`), describe(evidence.Fire, "a", "/s/b/SKILL.md", "")},
		{"assistant", tool("skill", `"status":"completed","metadata":{"name":"a","dir":"."}`), describe(evidence.Fire, "a", "", "")},
		{"assistant", tool("skill", `"status":"running","input":{"name":"a"}`), ""},
		{"assistant", refusal(`Skill \"a\" not found. Available skills: b`), describe(evidence.FailedCall, "a", "", evidence.RefusedUnknown)},
		{"assistant", refusal("The user has specified a rule which prevents you"), describe(evidence.FailedCall, "a", "", evidence.RefusedByRule)},
		{"assistant", refusal("The user rejected permission to use it"), describe(evidence.FailedCall, "a", "", evidence.RefusedByUser)},
		{"assistant", refusal("PermissionDeniedError({})"), describe(evidence.FailedCall, "a", "", evidence.RefusedByRule)},
		{"assistant", refusal("PermissionRejectedError({})"), describe(evidence.FailedCall, "a", "", evidence.RefusedByUser)},
		{"assistant", tool("invalid", `"status":"completed","input":{"tool":"skill"}`), ""},
		{"assistant", tool("read", `"status":"completed","input":{"filePath":".opencode/skill/a/x.md"}`), describe(evidence.Touch, "", "/p/.opencode/skill/a/x.md", "")},
		{"assistant", tool("skill", `"status":"loaded","input":{"name":"a"}`), "not understood"},
	} {
		home := t.TempDir()
		for name, text := range map[string]string{
			"session/p/s.json": `{"directory":"/p","time":{"created":1800000000000}}`,
			"message/s/m.json": `{"role":"` + c.role + `","time":{"created":1800000000000}}`, "part/m/p.json": c.part,
		} {
			path := filepath.Join(home, ".local/share/opencode/storage", name)
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		log, got := read(t, home, &evidence.Log{}), ""
		for _, use := range slices.Concat(log.Uses, log.Indirect) {
			got += describe(use.Kind, use.Name, use.Path, use.Refusal)
		}
		if log.Cursor.NotUnderstood {
			got += "not understood"
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.part, got, c.want)
		}
	}
}

func TestSessionMadeThroughTheServersAPI(t *testing.T) {
	h := newHistory(t)
	h.exec("DELETE FROM message; DELETE FROM part; DELETE FROM event")
	const call = `"content":[{"type":"tool","id":"c","name":"skill","time":{"created":%[1]d},"state":{"input":{"name":"a"},`
	for i, fields := range []string{
		`"text":"Go."`,
		call + `"status":"completed","content":[{"type":"text","text":"Body."}],"structured":{"name":"a","directory":"/s/b"}}}]`,
		call + `"status":"error","error":{"type":"unknown","message":"Unable to load skill a"}}}]`,
		`"content":[{"type":"text","text":"Done."}],"finish":"stop"`,
	} {
		h.exec(`INSERT INTO session_message SELECT %[1]d, id, iif(%[2]d, 'assistant', 'user'), %[1]d, %[1]d,
			'{"time":{"created":%[1]d,"completed":%[1]d},`+fields+`}' FROM session`, 1800000000000+i, i)
	}
	uses := read(t, h.home, &evidence.Log{}).Uses
	if len(uses) != 2 || uses[0].Kind != evidence.Fire || uses[0].Path != "/s/b/SKILL.md" || uses[0].BodyTokens == 0 || uses[1].Kind != evidence.FailedCall {
		t.Errorf("got %+v", uses)
	}
}
