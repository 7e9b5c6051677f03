package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"example.com/st/evidence"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/scan"
)

// strictly decodes a value of the table, and fails on a field that its type no longer has.
func (t table[T]) strictly(raw []byte) error {
	return must(cbor.DecOptions{ExtraReturnErrors: cbor.ExtraDecErrorUnknownField}.DecMode()).Unmarshal(raw, new(T))
}

// keptStore opens the store that was written in a format.
func keptStore(t *testing.T, format int) *Store {
	t.Helper()
	unpacker := must(zstd.NewReader(nil))
	defer unpacker.Close()
	s := &Store{Dir: t.TempDir()}
	raw := must(unpacker.DecodeAll(must(os.ReadFile(fmt.Sprintf("testdata/format-%d.db.zst", format))), nil))
	if err := os.WriteFile(s.Path(), raw, 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestNothingInAKeptStoreIsLeftUnread(t *testing.T) {
	type reader interface{ strictly(raw []byte) error }
	readers := map[string]reader{}
	for _, known := range []reader{
		sessions, cursors, links, spans, listings, entries, skillVersions, stepLogs, jobs, jobExecutions, reports, reportFiles, displaced, drained, runHeaders, recordings, snapshots, contents,
		forgetRules, memorySnapshots, memoryLines, memoryChanges, tests, ledgerCorrections, editNotes, sharedLinks, hookCalls, patternRecords, fullScanDue, installation,
	} {
		readers[fmt.Sprint(known)] = known
	}
	for format := 1; format <= Format; format++ {
		err := keptStore(t, format).view(func(tx *transaction) {
			for _, name := range tableNames() {
				values := 0
				for _, raw := range table[[]byte](name).scan(tx, "", "") {
					if values++; readers[name] != nil {
						tx.fail(readers[name].strictly(raw))
					}
				}
				// Totals are made again, and nothing is damaged.
				if needed := name != string(dayTotals) && name != string(sums) && name != string(damaged); needed && (values == 0 || readers[name] == nil) {
					t.Errorf("format %d: %s is empty, or has no reader here", format, name)
				}
			}
		})
		if err != nil {
			t.Errorf("format %d: %v", format, err)
		}
	}
}

func TestFormat1IsMigratedWithEveryField(t *testing.T) {
	s := keptStore(t, 1)
	err := s.open(true, func(tx *transaction, _ *os.File) {
		for _, raw := range format1Logs.scan(tx, "", "") {
			tx.fail(format1Logs.strictly(raw))
		}
		for _, raw := range format1Listings.scan(tx, "", "") {
			tx.fail(format1Listings.strictly(raw))
		}
		tx.fail(format1Rules.strictly(format1Rules.raw(tx, string(format1Rules))))
	})
	if rules := must(s.ForgetRules()); err != nil || len(rules) != 1 || !rules[0].Worktrees {
		t.Errorf("%v, with the rules %+v", err, rules)
	}
}

func TestMigrationLeavesNoArgumentOrCredential(t *testing.T) {
	const word = "hunter"
	s, token := keptStore(t, 1), "ghp_"+strings.Repeat("a1B2", 9)
	steps := []evidence.Step{
		{Action: evidence.ActionShell, Commands: []evidence.Command{{Name: "perl"}}, Reads: []string{"/p/s/^KEY=.*/KEY=" + word, "/p/fix.pl"}},
		{Action: evidence.ActionShell, Commands: []evidence.Command{{Name: "make " + word}}, ChildLabel: token},
	}
	rejected := &patterns.Record{Steps: []string{"git commit", "make " + word}, Status: patterns.Rejected}
	err := s.open(false, func(tx *transaction, _ *os.File) {
		format1Logs.put(tx, "a/log", &evidence.Log{Dir: "/p", Label: token, Cursor: evidence.Cursor{State: []byte(word)}, JobTurns: []evidence.JobTurn{{Failed: []string{"make " + word}}}})
		format1Listings.put(tx, listingKey("a", 1), &evidence.Listing{Entries: []evidence.Entry{{Description: token}}})
		stepLogs.put(tx, "a/log", &evidence.StepLog{Steps: steps})
		hookCalls.put(tx, "a/s/", &patterns.HookCalls{Project: "/p", Steps: steps})
		patternRecords.put(tx, patterns.ID(rejected.Steps), rejected)
		contents.put(tx, "hash", new("Push with "+token))
		skillVersions.put(tx, "key", &[]scan.SkillVersion{{Description: token}})
	})
	if err := errors.Join(err, hookCallSpool.add(s, patterns.HookCalls{Project: "/p", Steps: steps})); err != nil {
		t.Fatal(err)
	}
	kept := must(s.StepLogs([]*evidence.Log{{Agent: "a", Key: "log"}}))[0].Steps
	if len(kept) != 2 || !slices.Equal(kept[0].Reads, []string{"/p/fix.pl"}) || kept[1].Commands[0].Name != "make" {
		t.Errorf("the steps are %+v", kept)
	}
	if decision := must(s.PatternRecords())[patterns.ID([]string{"git commit", "make"})]; decision == nil || decision.Status != patterns.Rejected {
		t.Errorf("the decision is %+v", decision)
	}
	err = filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if text := string(must(os.ReadFile(path))); strings.Contains(text, word) || strings.Contains(text, token) {
				t.Errorf("%s still has an argument or a credential", path)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
