package store

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/st/evidence"
	"example.com/st/evidence/archive"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/totals"
)

func exported(s *Store) []byte {
	var file bytes.Buffer
	must(s.Export(&file, ExportRequest{WithRuns: true, Steps: s.StepLogs}))
	return file.Bytes()
}

func importInto(s *Store, file []byte) (archive.Import, error) {
	return s.Import(ImportRequest{File: bytes.NewReader(file), Size: int64(len(file)), Home: "/home/here"})
}

// storedFacts has every log of a store with its listings, and every value of the other tables that an import writes.
func storedFacts(s *Store) map[string]string {
	all := map[string]string{}
	err := s.view(func(tx *transaction) {
		for _, logs := range sessions.each(tx, "") {
			for _, log := range *logs {
				all[log.Key] = string(encoded(tx, log))
			}
		}
		for _, name := range []string{string(listings), string(entries), string(stepLogs), string(reports), string(runHeaders), string(recordings)} {
			for key, raw := range table[[]byte](name).scan(tx, "", "") {
				all[name+string(key)] = string(raw)
			}
		}
	})
	return must(all, err)
}

// source is a store that reads logs as they grow.
type source struct {
	*Store
	logs map[string]*evidence.Log
}

func (s *source) read(log *evidence.Log) {
	log = log.Clone()
	log.Origin, log.Home = s.Origin(), "/home/"+s.Origin()
	from := cmp.Or(s.logs[log.Key], &evidence.Log{}).Cursor
	s.logs[log.Key] = log
	steps := &evidence.StepLog{Log: log, Size: log.Cursor.Size, Modified: log.Cursor.Modified, Parser: 1}
	for _, use := range log.Uses {
		steps.Add(evidence.Step{Kind: evidence.StepTool, ID: use.ID, Reads: []string{"/p/" + use.Name}})
	}
	must(0, errors.Join(s.Keep("a", []Read{{Log: log.Clone(), From: from}}, threeListings), s.KeepStepLogs([]*evidence.StepLog{steps})))
}

// grown is a later state of a log: with more messages under its last use, and perhaps further uses.
func grown(t *rapid.T, log *evidence.Log) *evidence.Log {
	log = log.Clone()
	log.Cursor.Size, log.Cursor.Modified = log.Cursor.Size+1, log.Cursor.Modified+1
	if n := len(log.Uses); n > 0 {
		log.Uses[n-1].CountMessage(evidence.Message{ID: evidence.MessageID(1000 + log.Cursor.Size)}, march)
	}
	log.Uses = append(log.Uses, generatedLog(t, 0).Uses...)
	return log
}

// firesOf counts the fires and the sessions of all places.
func firesOf(all *totals.Totals) (counts [2]int) {
	for _, place := range all.Places {
		counts[1] += place.Sessions
		for _, use := range place.Uses {
			if use.Kind == evidence.Fire {
				counts[0] += use.Count
			}
		}
	}
	return counts
}

func TestImportingTwiceInAnyOrderOrBackChangesNothing(t *testing.T) {
	if err := cmp.Or(flag.Set("rapid.seed", "7"), flag.Set("rapid.checks", "25"), flag.Set("rapid.nofailfile", "true"), flag.Set("rapid.shrinktime", "3s")); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(r *rapid.T) {
		fresh := func() *Store { return &Store{Dir: t.TempDir()} }
		sources := []*source{{fresh(), map[string]*evidence.Log{}}, {fresh(), map[string]*evidence.Log{}}}
		var files [][]byte
		for range rapid.IntRange(1, 3).Draw(r, "rounds") {
			for i, s := range sources {
				for range rapid.IntRange(0, 4).Draw(r, "logs") {
					log := generatedLog(r, 1)
					if known := s.logs[log.Key]; known != nil {
						log = grown(r, known)
					} else if other := sources[1-i].logs[log.Key]; other != nil && rapid.Bool().Draw(r, "read on both") {
						log = other
					}
					s.read(log)
				}
				id := fmt.Sprint("r", len(files))
				must(0, errors.Join(s.SpoolReport(evidence.SelfReport{ID: id, Time: 1, Dir: "/p"}), s.DrainReports(), s.KeepRun(&runs.Recording{Run: evidence.Run{ID: id, Dir: "/p"}})))
				file, before := exported(s.Store), storedFacts(s.Store)
				if result := must(importInto(s.Store, file)); result.Added != (archive.Counts{}) || !maps.Equal(storedFacts(s.Store), before) {
					r.Fatalf("a store's own export changed it: %+v", result)
				}
				files = append(files, file)
			}
		}
		inOrder, shuffled, relayed := fresh(), fresh(), fresh()
		for _, file := range files {
			must(importInto(inOrder, file))
		}
		for _, file := range rapid.Permutation(slices.Concat(files, files)).Draw(r, "order") {
			must(importInto(shuffled, file))
		}
		relay := exported(inOrder)
		must(importInto(relayed, relay))
		want := storedFacts(inOrder)
		if !maps.Equal(storedFacts(shuffled), want) || !maps.Equal(storedFacts(relayed), want) {
			r.Fatal("the facts depend on the order of the imports, or on the way that they came")
		}
		for _, file := range append(files, relay) {
			if result := must(importInto(inOrder, file)); result.Added != (archive.Counts{}) {
				r.Fatalf("a second import added %+v", result.Added)
			}
		}

		// A source that imports everything counts each fire and session once, and can still tell each origin's.
		var all []*evidence.Log
		must(importInto(sources[0].Store, relay))
		for _, s := range sources {
			var own totals.Totals
			own.AddGroup(slices.Collect(maps.Values(s.logs)), totals.AllTime)
			all = slices.AppendSeq(all, maps.Values(s.logs))
			if got := must(sources[0].Archive("a", Query{Window: totals.AllTime, Origin: s.Origin()})).OfOrigin; firesOf(got) != firesOf(&own) {
				r.Fatalf("an origin has the fires and sessions %v, want %v", firesOf(got), firesOf(&own))
			}
		}
		var both totals.Totals
		both.AddGroup(all, totals.AllTime)
		if got := must(sources[0].Archive("a", Query{Window: totals.AllTime})).Totals; firesOf(got) != firesOf(&both) {
			r.Fatalf("the fires and sessions are %v, want %v", firesOf(got), firesOf(&both))
		}
	})
}

const someOrigin = "abcdefghijklmnop"

// fileOf writes a sound record, and then the given ones unchecked.
func fileOf(records ...[]byte) []byte {
	var file bytes.Buffer
	w := must(newRecordWriter(&file))
	for _, raw := range append([][]byte{recordWith(func(*record) {})}, records...) {
		must(0, w.write(raw))
	}
	must(0, w.end())
	return file.Bytes()
}

func recordWith(change func(*record)) []byte {
	r := &record{Origin: someOrigin, Agent: "a", Logs: []recordLog{{Log: evidence.Log{
		Key: "/log", Session: "s", Understood: true, Started: march, Uses: []evidence.Use{{ID: "u", Kind: evidence.Fire, Name: "notes", Path: "/p/../../etc/SKILL.md"}},
	}}}}
	change(r)
	return must(encoding().Marshal(r))
}

func TestAFileThatIsRefusedChangesNothing(t *testing.T) {
	sound := fileOf()
	with := func(change func(*record)) []byte { return fileOf(recordWith(change)) }
	refused := map[string][]byte{
		"is not an export/empty":                   {},
		"is not an export/text":                    []byte("st export one\n"),
		"newer st/version":                         bytes.Replace(sound, []byte("export 1"), []byte("export 2"), 1),
		"its end is wrong/two files":               append(slices.Clone(sound), sound[len("st export 1\n"):]...),
		"cannot be decoded/not a map":              fileOf([]byte{1}),
		"more than an export may/record":           fileOf(make([]byte, maxRecordBytes+1)),
		"more than an export may/empty logs":       fileOf(append([]byte{0xa1, 3, 0x9a, 0, 0x10, 0, 0}, bytes.Repeat([]byte{0xa0}, 1<<20)...)),
		"more than an export may/key":              with(func(r *record) { r.Logs[0].Log.Key = strings.Repeat("k", 1<<16) }),
		"more than an export may/unpacked":         fileOf(slices.Repeat([][]byte{recordWith(func(r *record) { r.Logs[0].Log.Label = strings.Repeat("x", 8<<20) })}, 16)...),
		"impossible name/origin":                   with(func(r *record) { r.Origin = "/etc" }),
		"impossible name/agent":                    with(func(r *record) { r.Agent = "a/b" }),
		"impossible name/run":                      with(func(r *record) { r.Run = &recordRun{Header: evidence.Run{ID: "../x"}} }),
		"entry that is not there/listing":          with(func(r *record) { r.Listings = map[evidence.ListingID]recordListing{1: {Entries: []uint32{0}}} }),
		"figure, time or status is impossible/NaN": with(func(r *record) { r.Logs[0].Log.CostUSD = math.NaN() }),
		"is impossible/escape":                     with(func(r *record) { r.Logs[0].Log.Uses[0].By = "\x1b[2J" }),
		"is impossible/time":                       with(func(r *record) { r.Reports = []evidence.SelfReport{{Time: math.MaxInt64}} }),
		"is impossible/tokens": with(func(r *record) {
			r.Logs[0].Log.Uses[0].Messages = evidence.Messages{{Tokens: evidence.Tokens{Input: -1}}}
		}),
	}
	for n := len("st export 1\n"); n < len(sound); n++ {
		refused[fmt.Sprint("is damaged/cut at ", n)] = sound[:n]
	}
	s := &Store{Dir: t.TempDir()}
	for name, file := range refused {
		want, _, _ := strings.Cut(name, "/")
		if _, err := importInto(s, file); err == nil || !strings.Contains(err.Error(), want) || len(storedFacts(s)) > 0 {
			t.Fatalf("%s: %v, with %d facts", name, err, len(storedFacts(s)))
		}
	}
	must(importInto(s, sound))
	want := storedFacts(s)
	for bit := range 8 * len(sound) {
		flipped := slices.Clone(sound)
		flipped[bit/8] ^= 1 << (bit % 8)
		// A few bits of the stream's header do not bear on its content.
		if _, _ = importInto(s, flipped); !maps.Equal(storedFacts(s), want) {
			t.Fatalf("bit %d changed the store", bit)
		}
	}
}

func TestNoImportedPathIsOneOfThisMachine(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	must(importInto(s, fileOf()))
	log := must(s.Archive("a", Query{Window: totals.AllTime, Since: &time.Time{}})).Logs[0]
	if got, want := []string{log.Key, log.Home, log.Dir, log.Uses[0].Path}, []string{someOrigin + ":/log", someOrigin + ":/", someOrigin + ":/", someOrigin + ":/etc/SKILL.md"}; !reflect.DeepEqual(got, want) {
		t.Errorf("the paths are %q, want %q", got, want)
	}
}

func TestAnExportLeavesOutOnlyWhatAnImportWouldRefuse(t *testing.T) {
	s, into := &source{&Store{Dir: t.TempDir()}, map[string]*evidence.Log{}}, &Store{Dir: t.TempDir()}
	for i, cost := range []float64{1, -1, 2} {
		s.read(&evidence.Log{Agent: "a", Key: fmt.Sprint("log", i), Understood: true, CostUSD: cost, Cursor: evidence.Cursor{State: []byte("hunter")}})
	}
	var file bytes.Buffer
	export := must(s.Export(&file, ExportRequest{Steps: s.StepLogs}))
	if added := must(importInto(into, file.Bytes())).Added.Logs; added != 2 || len(export.Problems) != 1 || export.Problems[0].Path != "log1" {
		t.Errorf("%d logs were added, with the problems %v", added, export.Problems)
	}
	must(0, readRecords(bytes.NewReader(file.Bytes()), int64(file.Len()), func(r *record, _ int) error {
		if state := r.Logs[0].Log.Cursor.State; state != nil {
			t.Errorf("the export has a reader's state, %q", state)
		}
		return nil
	}))
}

func TestACopyOfAStoreGivesBackWhatOnlyItHasRead(t *testing.T) {
	original, copied := keptStore(t, Format), &source{keptStore(t, Format), map[string]*evidence.Log{}}
	copied.read(&evidence.Log{Agent: "a", Key: "new", Started: time.Now(), Understood: true})
	for _, want := range []archive.Counts{{Logs: 1}, {}} {
		if added := must(importInto(original, exported(copied.Store))).Added; added != want {
			t.Errorf("it added %+v, want %+v", added, want)
		}
	}
}
