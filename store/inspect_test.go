package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/st/evidence"
)

// damage changes one byte wherever the file holds a word. Unless noticed is set, the file looks as st left it.
func damage(t *testing.T, s *Store, word string, noticed bool) *Store {
	t.Helper()
	raw := must(os.ReadFile(s.Path()))
	if err := os.WriteFile(s.Path(), bytes.ReplaceAll(raw, []byte(word), []byte("!"+word[1:])), 0o600); err != nil {
		t.Fatal(err)
	}
	if file := must(os.Open(s.Path())); !noticed {
		s.noteInspected(file)
		_ = file.Close()
	} else {
		s.forgetInspection() // a test can write twice within one tick of the file system's clock
		_ = file.Close()
	}
	return &Store{Dir: s.Dir}
}

func TestADamagedValueCostsOnlyItself(t *testing.T) {
	for _, noticed := range []bool{true, false} {
		s := &Store{Dir: t.TempDir()}
		var batch []Read
		for n := range 3 {
			read := reading(0, 1, fmt.Sprint("fire", n))[0]
			read.Log.Key, read.Log.Session = fmt.Sprint("log", n), fmt.Sprint("session", n)
			batch = append(batch, read)
		}
		if err := errors.Join(s.Keep("a", batch, oneListing), s.KeepEditNotes(nil, map[string]string{"note": "stays"})); err != nil {
			t.Fatal(err)
		}
		s = damage(t, s, "session1", noticed)
		if logs, problems := everything(t, s).Logs, s.Problems(); len(logs) != 2 || len(problems) != 1 || !strings.Contains(problems[0].Message, "a session of a from 2026-03-01") {
			t.Errorf("%d logs, and %v", len(logs), problems)
		}
		// Its log counts as unread, so that the next scan mends the loss.
		if read := must(s.Cursors("a", []string{"log0", "log1"})); read[0].Size != 1 || read[1].Size != 0 || must(s.EditNotes())["note"] != "stays" {
			t.Errorf("the cursors are %+v", read)
		}
		if _, setAside, err := s.Verify(); err != nil || len(setAside) != 1 || !bytes.Contains(must(os.ReadFile(s.Path())), []byte("!ession1")) {
			t.Errorf("%v: set aside are %q", err, setAside)
		}
	}
}

func TestAListingWithADamagedEntryIsLeftOut(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	if err := s.Keep("a", reading(0, 1, "x"), Listings{1: {Entries: []evidence.Entry{{Name: "notes"}, {Name: "deploy"}}}}); err != nil {
		t.Fatal(err)
	}
	if archive := everything(t, damage(t, s, "deploy", true)); len(archive.Listings) != 0 || len(archive.Logs) != 1 {
		t.Errorf("%d listings and %d logs", len(archive.Listings), len(archive.Logs))
	}
}
