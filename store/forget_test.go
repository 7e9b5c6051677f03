package store

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/forget"
	"example.com/st/evidence/memory"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/schedule"
	"example.com/st/evidence/triggers"
)

// withoutHistory are the tables that forgetting leaves. They hold hashes, times, or what undoes st's own changes.
var withoutHistory = []string{
	string(cursors), string(spans), string(links), string(forgetRules), string(installation), string(fullScanDue), string(drained),
	string(editNotes), string(sharedLinks), string(displaced), string(ledgerCorrections),
}

// plant puts a word, from a project in dir, into every table that holds history.
func plant(t *testing.T, s *Store, dir, word string) {
	t.Helper()
	at, id := evidence.UnixMillisOf(march), evidence.ListingID(len(word))
	var batch []Read
	for n := range worthSaving {
		when := march.AddDate(0, 0, -n)
		batch = append(batch, Read{Log: &evidence.Log{
			Agent: "a", Key: "/logs/" + word + "/" + when.Format(time.DateOnly), Session: word + when.String(), Dir: dir, Project: dir, Started: when, Understood: true,
			Uses: []evidence.Use{{ID: word + when.String(), Kind: evidence.Fire, Name: word, Time: when}}, ListingsSent: []evidence.ListingSent{{Listing: id, Time: when}},
		}})
	}
	steps, report := []evidence.Step{{Time: at, Tool: word}}, evidence.SelfReport{ID: word, Time: at, Name: word, Dir: dir, Project: dir}
	skill, notes := (&evidence.Skill{Agent: "a", Name: word, Project: dir}).Key(), "/logs/"+word+"/memory/notes.md"
	changes := must(s.MemorySnapshot("a"))
	next := memory.Snapshot{Taken: changes.Taken + 1, Files: map[string]memory.File{notes: {}, dir + "/" + word + ".md": {Root: dir}}, Watched: append(changes.Watched, dir+"/"+word)}
	for path, file := range changes.Files {
		next.Files[path] = file
	}
	err := errors.Join(
		s.Keep("a", batch, Listings{id: {Entries: []evidence.Entry{{Name: word}}}}),
		s.KeepStepLogs([]*evidence.StepLog{{Log: batch[0].Log, Steps: steps}}),
		s.KeepRun(&runs.Recording{Run: evidence.Run{ID: word, Dir: dir, Project: dir, Started: march}, Notices: []string{word}}),
		s.KeepSnapshot(word, &runs.Snapshot{Files: []runs.InstructionFile{{Hash: word}}}, map[string]string{word: word}),
		s.SpoolReport(report), s.DrainReports(),
		s.KeepReportFiles(map[string]*activity.ReportFile{dir + "/" + word: {Reports: []evidence.SelfReport{report}}}),
		s.KeepJobHistory("a", schedule.JobHistory{Jobs: []schedule.Job{{ID: word, Dir: dir}}, Executions: []schedule.JobExecution{{Job: word, ID: word, Started: at}}}),
		s.KeepMemory("a", MemoryUpdate{Snapshot: &next, Follows: changes.Taken, Lines: map[string][]uint32{notes: {1}}, Compare: func(path string, _, _ []uint32) *evidence.MemoryChange {
			return &evidence.MemoryChange{Path: path, To: at}
		}}),
		s.KeepSkillVersions(map[string][]scan.SkillVersion{skill: {{Since: march, Description: word}}}),
		s.SpoolHookCalls(patterns.HookCalls{Session: word, Project: dir, Steps: steps}), s.DrainHookCalls(),
		s.ChangePatternRecords(func(patterns.Records) patterns.Records {
			return patterns.Records{word: {Projects: []string{dir}, Seen: march}}
		}),
		s.update(func(tx *transaction) { tests.put(tx, skill+"\x00offline", &[]triggers.Record{{Time: march}}) }),
	)
	_, queryErr := s.Archive("a", Query{Window: evidence.Window{Now: march.AddDate(1, 0, 0), Days: 1}})
	if err := errors.Join(err, queryErr); err != nil {
		t.Fatal(err)
	}
}

// holding lists the tables whose keys or values have a word.
func holding(s *Store, word string) (names []string) {
	_ = s.view(func(tx *transaction) {
		for _, name := range tableNames() {
			for key, raw := range table[[]byte](name).scan(tx, "", "") {
				if bytes.Contains(slices.Concat(key, raw), []byte(word)) {
					names = append(names, name)
					break
				}
			}
		}
	})
	return names
}

func TestForgettingTakesAWordOutOfEveryTable(t *testing.T) {
	const secret, other = "confidential", "public"
	for name, test := range map[string]struct {
		folder      string
		otherRemain bool
	}{"a project": {"/work/client", true}, "everything": {"", false}} {
		s := &Store{Dir: t.TempDir()}
		plant(t, s, "/work/client", secret)
		plant(t, s, "/work/shop", other)
		if err := s.update(func(tx *transaction) { damaged.put(tx, "runs/"+secret, new([]byte(secret))) }); err != nil {
			t.Fatal(err)
		}
		// A listing has only hashes. A new table has to be planted in above, or named among those without history.
		planted := slices.Concat(holding(s, secret), withoutHistory, []string{string(listings)})
		if missing := slices.DeleteFunc(tableNames(), func(name string) bool { return slices.Contains(planted, name) }); len(missing) > 0 {
			t.Fatalf("nothing was planted in %s", missing)
		}
		before := holding(s, other)
		if _, err := s.Forget(ForgetRequest{Rules: forget.Rules{{Folder: test.folder}}}, false); err != nil {
			t.Fatal(err)
		}
		if bytes.Contains(must(os.ReadFile(s.Path())), []byte(secret)) {
			t.Errorf("%s: the word is still in the file, in %s", name, holding(s, secret))
		}
		must(s.Archive("a", Query{Window: evidence.Window{Now: march.AddDate(1, 0, 0), Days: 1}}))
		if after := holding(s, other); test.otherRemain && !slices.Equal(after, before) || !test.otherRemain && len(after) > 0 {
			t.Errorf("%s: the other project was in %s, and is in %s", name, before, after)
		}
	}
}

func TestATableWithoutARuleCannotBeWritten(t *testing.T) {
	err := (&Store{Dir: t.TempDir()}).update(func(tx *transaction) { table[int]("new").put(tx, "key", new(1)) })
	if err == nil || !strings.Contains(err.Error(), "rule for forgetting") {
		t.Errorf("got %v", err)
	}
}

func TestARemovedRunLeavesNoBytes(t *testing.T) {
	s, text := &Store{Dir: t.TempDir()}, strings.Repeat("filler ", 3000)+"confidential"
	err := errors.Join(s.KeepRun(&runs.Recording{Run: evidence.Run{ID: "run"}}),
		s.KeepSnapshot("run", &runs.Snapshot{Files: []runs.InstructionFile{{Hash: "h"}}}, map[string]string{"h": text}), s.RemoveRuns([]string{"run"}))
	if err != nil || bytes.Contains(must(os.ReadFile(s.Path())), []byte("confidential")) {
		t.Errorf("%v, or the text is still in the file", err)
	}
}

func TestASnapshotIsDiscardedInPlace(t *testing.T) {
	s, file := &Store{Dir: t.TempDir()}, runs.InstructionFile{Hash: "h"}
	err := s.KeepSnapshot("run", &runs.Snapshot{Files: []runs.InstructionFile{file}}, map[string]string{"h": "text"})
	before := must(os.Stat(s.Path()))
	if err := errors.Join(err, s.DiscardSnapshot("run")); err != nil || must(s.Snapshot("run")) != nil || must(s.Contents(file))["h"] != "" {
		t.Errorf("%v, or the snapshot is still there", err)
	}
	if !os.SameFile(before, must(os.Stat(s.Path()))) {
		t.Error("the store was rewritten")
	}
}
