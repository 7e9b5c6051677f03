package openclaw

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/ncruces/go-sqlite3"

	"example.com/st/agents/logfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/fixtures/logtest"
)

// fataler is what testing and rapid have in common.
type fataler interface {
	Helper()
	Fatal(args ...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// story writes a session's events, and keeps count of what they show.
type story struct {
	id     string
	events []string
	turn   int
	// fires are "name/actor", and cost the sum over all messages.
	fires []string
	cost  float64
}

var epoch = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func newStory(id string) *story {
	return &story{id: id, events: []string{fmt.Sprintf(`{"type":"session","version":4,"id":%q,"timestamp":"2027-01-01T00:00:00Z","cwd":"/w"}`, id)}}
}

func quote(text string) string {
	raw, _ := json.Marshal(text)
	return string(raw)
}

func (s *story) add(kind, fields string) {
	at := epoch.Add(time.Duration(len(s.events)) * time.Second).Format(time.RFC3339)
	s.events = append(s.events, fmt.Sprintf(`{"type":%q,%s,"id":"%s-%d","timestamp":%q}`, kind, fields, s.id, len(s.events), at))
}

func (s *story) prompt(text string) {
	s.turn++
	s.add("message", `"message":{"role":"user","content":`+quote(text)+`}`)
}

func (s *story) reply(content, stop string) {
	s.cost += 0.25
	s.add("message", fmt.Sprintf(`"message":{"role":"assistant","content":[%s],"model":"m","stopReason":%q,`+
		`"usage":{"input":10,"output":2,"cacheRead":5,"cost":{"total":0.25}},"__openclaw":{"runId":"run%d"}}`, content, stop, s.turn))
}

// call writes a call and its result. Some models give every call the same id.
func (s *story) call(tool, arguments, text, details string, wrapped bool) {
	result := fmt.Sprintf(`"content":[{"type":"text","text":%s}],"details":%s`, quote(text), details)
	if !wrapped {
		s.reply(fmt.Sprintf(`{"type":"toolCall","id":"c","name":%q,"arguments":%s}`, tool, arguments), "toolUse")
		s.add("message", `"message":{"role":"toolResult","toolCallId":"c",`+result+`}`)
		return
	}
	s.reply(fmt.Sprintf(`{"type":"toolCall","id":"c","name":"tool_call","arguments":{"id":%q,"args":%s}}`, tool, arguments), "toolUse")
	s.add("message", fmt.Sprintf(`"message":{"role":"custom","customType":"openclaw.nested-tool.v1","details":`+
		`{"parentToolCallId":"c","toolCallId":"inner","toolName":%q,"input":%s,"result":{%s}}}`, tool, arguments, result))
	s.add("message", `"message":{"role":"toolResult","toolCallId":"c","details":{"result":{`+result+`}}}`)
}

func skillText(name string) string {
	return "---\nname: " + name + "\ndescription: Does it.\n---\nBody.\n"
}

func (s *story) read(name string, wrapped bool) {
	s.call("read", `{"path":"skills/dir-`+name+`/SKILL.md"}`, skillText(name), "{}", wrapped)
}

func (s *story) lines(n int) string { return strings.Join(s.events[:n], "\n") + "\n" }

// testHome is a state folder with one agent.
type testHome struct {
	t   fataler
	dir string
	db  *sqlite3.Conn
}

const schema = `
CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT, created_at INTEGER, updated_at INTEGER, spawned_by TEXT);
CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT, created_at INTEGER, event_zstd BLOB, PRIMARY KEY (session_id, seq));
CREATE TABLE transcript_rewrite_watermarks (session_id TEXT PRIMARY KEY, generation TEXT);
CREATE TABLE session_transcript_archives (session_id TEXT, session_key TEXT, archive_blob BLOB, archive_name TEXT, created_at INTEGER);
CREATE TABLE session_transcript_cold_archives (session_id TEXT, archive_name TEXT, raw_bytes INTEGER, archived_at INTEGER, archive_blob BLOB);`

// newHome keeps its database open, as a running gateway does.
func newHome(t fataler, dir string) *testHome {
	h := &testHome{t: t, dir: dir}
	must(t, os.MkdirAll(h.path("agent"), 0o700))
	h.open()
	h.exec(schema)
	return h
}

func (h *testHome) open() {
	var err error
	h.db, err = sqlite3.OpenFlags(h.path("agent/openclaw-agent.sqlite"), sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	must(h.t, err)
	h.exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
}

func (h *testHome) path(name string) string {
	return filepath.Join(h.dir, ".openclaw/agents/main", name)
}

func (h *testHome) agent() *Agent {
	return New(logtest.Env(h.dir))
}

func (h *testHome) exec(format string, args ...any) {
	h.t.Helper()
	must(h.t, h.db.Exec(fmt.Sprintf(format, args...)))
}

func (h *testHome) write(name, content string) {
	must(h.t, os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	must(h.t, os.WriteFile(h.path(name), []byte(content), 0o600))
}

var packer = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	return encoder
})

func pack(text string) []byte { return packer().EncodeAll([]byte(text), nil) }

// insert stores events as rows from a number on, every other one compressed.
func (h *testHome) insert(id string, seq int, events []string) {
	h.exec("BEGIN; INSERT OR IGNORE INTO session_windows VALUES ('%s', 'agent:main:%[1]s', 1, 1, NULL)", id)
	for i, event := range events {
		if (seq+i)%2 == 0 {
			h.exec("INSERT INTO transcript_events VALUES ('%s', %d, %s, 1, NULL)", id, seq+i, sqlite3.Quote(event))
		} else {
			h.exec("INSERT INTO transcript_events VALUES ('%s', %d, NULL, 1, x'%x')", id, seq+i, pack(event))
		}
	}
	h.exec("COMMIT")
}

// scan brings logs up to date as the catching up of a report does.
func scan(t fataler, agent *Agent, logs map[string]*evidence.Log) (all []*evidence.Log) {
	t.Helper()
	sources, problems := agent.Logs()
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	for _, source := range sources {
		if log := logs[source.Key]; log == nil || !source.Unchanged(log.Cursor, agent.Parser()) {
			if log == nil {
				log = &evidence.Log{}
			}
			reading := &logfile.Reading{Source: source, Log: log.Clone(), Listings: &logfile.Listings{}}
			must(t, reading.Read(agent, &workdir.ProjectResolver{}))
			logs[source.Key] = reading.Log
		}
	}
	for _, log := range logs {
		all = append(all, log)
	}
	return all
}

func firesOf(logs []*evidence.Log) (fires []string) {
	for _, a := range evidence.Activations(logs, evidence.Window{}) {
		if a.Kind == evidence.Fire {
			fires = append(fires, a.Name+"/"+string(a.By))
		}
	}
	return fires
}

func tempHome(t testing.TB) *testHome {
	h := newHome(t, t.TempDir())
	t.Cleanup(func() { _ = h.db.Close() })
	return h
}
