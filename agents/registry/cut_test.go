package registry

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ncruces/go-sqlite3"

	"example.com/st/agents"
	"example.com/st/agents/logfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/fixtures/loggen"
	"example.com/st/fixtures/logtest"
)

// counts is what a skill's row in a report rests on.
type counts struct{ fires, messages int }

func countBySkill(logs map[string]*evidence.Log) map[string]counts {
	all := map[string]counts{}
	for _, a := range evidence.Activations(slices.Collect(maps.Values(logs)), evidence.Window{}) {
		if a.Kind == evidence.Fire {
			all[a.Name] = counts{all[a.Name].fires + 1, all[a.Name].messages + len(a.Messages)}
		}
	}
	return all
}

// cut takes some lines off the head, the middle or the tail of a log, or off both ends.
func cut(random *rand.Rand, text string) string {
	lines := strings.SplitAfter(text, "\n")
	a, b := random.IntN(len(lines)), random.IntN(len(lines))
	from, to := min(a, b), max(a, b)
	return strings.Join([][]string{
		lines[to:], lines[:from], lines[from:to],
		slices.Concat(lines[:1], lines[max(1, to):]),
		slices.Concat(lines[:from], lines[to:]),
		slices.Concat(lines[:from], lines[min(from+3, len(lines)):]),
	}[random.IntN(6)], "")
}

func TestCuttingALogCountsNothingTwice(t *testing.T) {
	for i, agent := range All(logtest.Env("/h")) {
		t.Run(agent.Name(), func(t *testing.T) {
			if agent.Name() == "opencode" {
				t.Skip("its logs have no lines; its own tests delete rows")
			} else if agent.Name() == "cursor" {
				t.Skip("no home is generated for it; its own tests cut a transcript")
			}
			home := logtest.Generate(t, loggen.Config{Agent: agent.Name(), Bytes: 4 << 20, Skills: 12, Seed: 3})
			if agent.Name() == "openclaw" {
				exportTranscripts(t, home.Dir)
			}
			agent, listings := All(logtest.Env(home.Dir))[i], &logfile.Listings{}
			whole, texts := map[string]*evidence.Log{}, map[string]string{}
			sources := logtest.Sources(agent)
			for _, source := range sources {
				text, err := os.ReadFile(fileOf(source.Key))
				if err != nil {
					t.Fatal(err)
				}
				texts[source.Key] = string(text)
				whole[source.Key] = readAs(t, agent, source.Key, string(text), &evidence.Log{}, listings)
			}
			want := countBySkill(whole)
			sources = slices.DeleteFunc(sources, func(s logfile.Source) bool { return len(whole[s.Key].Uses) == 0 })
			for seed := range uint64(100) {
				random, logs := rand.New(rand.NewPCG(seed, 0)), maps.Clone(whole)
				key := sources[random.IntN(len(sources))].Key
				text := cut(random, texts[key])

				logs[key] = readAs(t, agent, key, text, &evidence.Log{}, listings)
				for name, got := range countBySkill(logs) {
					if got.fires > want[name].fires {
						t.Fatalf("seed %d, cut before a scan: %s fired %d times, and %d in the whole log", seed, name, got.fires, want[name].fires)
					}
				}

				logs[key] = whole[key].Clone()
				for step, text := range []string{text, cut(random, text), texts[key]} {
					readAs(t, agent, key, text, logs[key], listings)
					if got := countBySkill(logs); !maps.Equal(got, want) {
						t.Fatalf("seed %d, change %d after a scan:\ngot  %v\nwant %v", seed, step, got, want)
					}
				}
			}
		})
	}
}

// readAs replaces a log's text, and goes on reading it into log.
func readAs(t *testing.T, agent agents.Agent, key, text string, log *evidence.Log, listings *logfile.Listings) *evidence.Log {
	t.Helper()
	reading := &logfile.Reading{Source: logfile.Source{Key: key, Size: int64(len(text))}, Log: log, Listings: listings}
	if err := errors.Join(os.WriteFile(fileOf(key), []byte(text), 0o600), reading.Read(agent, &workdir.ProjectResolver{})); err != nil {
		t.Fatal(err)
	}
	return log
}

// fileOf returns the file of a log. OpenClaw's keys are a folder and a session.
func fileOf(key string) string {
	if dir, session, ok := strings.Cut(key, "#"); ok {
		return filepath.Join(dir, "sessions", session+".jsonl")
	}
	return key
}

// exportTranscripts replaces OpenClaw's database with the files that its early releases wrote.
func exportTranscripts(t *testing.T, home string) {
	t.Helper()
	dir := filepath.Join(home, ".openclaw", "agents", "main")
	database := filepath.Join(dir, "agent", "openclaw-agent.sqlite")
	db, err := sqlite3.Open(database)
	if err != nil {
		t.Fatal(err)
	}
	rows, _, err := db.Prepare("SELECT session_id, event_json, event_zstd FROM transcript_events ORDER BY session_id, seq")
	if err != nil {
		t.Fatal(err)
	}
	decoder, err := zstd.NewReader(nil)
	texts := map[string][]byte{}
	for err == nil && rows.Step() {
		var text []byte
		text, err = decoder.DecodeAll(rows.ColumnRawBlob(2), append(texts[rows.ColumnText(0)], rows.ColumnText(1)...))
		texts[rows.ColumnText(0)] = append(text, '\n')
	}
	err = errors.Join(err, rows.Close(), db.Close(), os.Remove(database), os.MkdirAll(filepath.Join(dir, "sessions"), 0o700))
	for session, text := range texts {
		err = errors.Join(err, os.WriteFile(fileOf(dir+"#"+session), text, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
}
