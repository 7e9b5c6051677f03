package codex

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/fixtures/loggen"
	"example.com/st/fixtures/logtest"
)

func allRollouts() (texts []string) {
	for _, all := range []map[string]history{turns(), families()} {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			texts = append(texts, all[name].rollouts...)
		}
	}
	return texts
}

func TestPiecesAndSkippingChangeNothing(t *testing.T) {
	home := logtest.Generate(t, loggen.Config{Agent: "codex", Bytes: 8 << 20, Seed: 7})
	agent := agentIn(home.Dir)
	sources := logtest.Sources(agent)
	for _, text := range allRollouts() {
		sources = append(sources, logfile.Source{Key: writeRollout(t, text), Size: int64(len(text))})
	}
	uses := 0
	for seed := range 5 {
		// The pieces of all logs are read in one random order, and share their listings as in a scan.
		type piece struct{ source, end int }
		var pieces []piece
		for i, source := range sources {
			for _, cut := range logtest.Ends(source, 5).Example(seed*len(sources) + i) {
				pieces = append(pieces, piece{i, cut})
			}
		}
		rank := rapid.SliceOfN(rapid.IntRange(0, 1000), len(sources), len(sources)).Example(seed)
		slices.SortFunc(pieces, func(a, b piece) int { return cmp.Or(a.end/4096-b.end/4096, rank[a.source]-rank[b.source], a.end-b.end) })
		logs, listings := make([]evidence.Log, len(sources)), &logfile.Listings{}
		for _, p := range pieces {
			if err := logtest.ReadUpTo(agent, sources[p.source].Key, p.end, &logs[p.source], listings, nil); err != nil {
				t.Fatal(err)
			}
		}
		for i, source := range sources {
			var whole evidence.Log
			if err := logtest.ReadUpTo(agent, source.Key, int(source.Size), &whole, &logfile.Listings{}, func(evidence.Step) {}); err != nil {
				t.Fatal(err)
			}
			if uses += len(whole.Uses); !reflect.DeepEqual(whole, logs[i]) {
				t.Fatalf("seed %d, log %d:\nat once   %+v\nin pieces %+v", seed, i, whole, logs[i])
			}
		}
	}
	if uses == 0 {
		t.Fatal("no log had a use")
	}
}

func TestCompressedRollouts(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	packed := string(encoder.EncodeAll([]byte(opening+mentioned("a")), nil))
	agent := agentIn(t.TempDir())
	dir := filepath.Join(agent.home, "archived_sessions")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"alone.jsonl.zst": packed, "torn.jsonl.zst": packed + packed[:len(packed)/2], "junk.jsonl.zst": "junk",
		"twin.jsonl.zst": packed, "twin.jsonl": opening,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	type outcome struct {
		uses, bad int
		failed    bool
	}
	got := map[string]outcome{}
	sources, _ := agent.Logs()
	for _, source := range sources {
		// A second reading, as after a touch, starts afresh.
		log, listings := &evidence.Log{}, &logfile.Listings{}
		for range 2 {
			err = logtest.ReadUpTo(agent, source.Key, int(source.Size), log, listings, nil)
		}
		got[filepath.Base(source.Key)] = outcome{len(log.Uses) + len(log.LostUses), log.BadLines, err != nil}
	}
	want := map[string]outcome{"alone.jsonl.zst": {1, 0, false}, "torn.jsonl.zst": {1, 1, false}, "junk.jsonl.zst": {0, 0, true}, "twin.jsonl": {}}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzRollout(f *testing.F) {
	for _, text := range allRollouts() {
		f.Add(text, len(text)/2)
	}
	f.Fuzz(func(t *testing.T, text string, cut int) {
		text += "\n"
		path, listings := writeRollout(t, text), &logfile.Listings{}
		var pieces evidence.Log
		for _, end := range []int{strings.LastIndexByte(text[:min(max(cut, 0), len(text))], '\n') + 1, len(text)} {
			if err := logtest.ReadUpTo(agentIn("/h"), path, end, &pieces, listings, func(evidence.Step) {}); err != nil {
				t.Fatal(err)
			}
		}
		if whole := readText(t, text, nil); len(whole.Uses) != len(pieces.Uses) {
			t.Errorf("%d uses at once, %d in pieces", len(whole.Uses), len(pieces.Uses))
		}
	})
}

func BenchmarkRead(b *testing.B) {
	home := logtest.Generate(b, loggen.Config{Agent: "codex", Bytes: 128 << 20, Seed: 1})
	agent := agentIn(home.Dir)
	sources, _ := agent.Logs()
	b.SetBytes(128 << 20)
	for b.Loop() {
		listings := &logfile.Listings{}
		for _, source := range sources {
			if _, err := logfile.Steps(agent, source, listings, nil); err != nil {
				b.Fatal(err)
			}
		}
	}
}
