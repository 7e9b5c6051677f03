package store

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/forget"
	"example.com/st/evidence/totals"
)

var march = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// reading is a scan's result for a log in its nth state, which shows a listing and the given fires.
func reading(from, n int64, fires string) []Read {
	log := &evidence.Log{
		Agent: "a", Key: "log", Session: "s", Dir: "/p", Project: "/p", Started: march, Understood: true,
		ListingsSent: []evidence.ListingSent{{Listing: 1, Time: march}}, Cursor: evidence.Cursor{Size: n, Modified: n, Parser: 1},
	}
	for _, id := range strings.Fields(fires) {
		log.Uses = append(log.Uses, evidence.Use{ID: id, Kind: evidence.Fire, Time: march})
	}
	return []Read{{Log: log, From: evidence.Cursor{Size: from, Modified: from, Parser: 1}}}
}

func byParser(parser int, reads []Read) []Read {
	reads[0].Log.Cursor.Parser = parser
	return reads
}

var oneListing = Listings{1: {Entries: []evidence.Entry{{Name: "notes"}}}}

func everything(t *testing.T, s *Store) Archive {
	t.Helper()
	archive, err := s.Archive("a", Query{Window: totals.AllTime, Since: &time.Time{}})
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func forgetBefore(s *Store, before time.Time) (forget.Preview, error) {
	return s.Forget(ForgetRequest{Rules: forget.Rules{{Before: before}}}, false)
}

func TestScansSideBySideLoseNothing(t *testing.T) {
	for name, test := range map[string]struct {
		first, second []Read
		want          string
	}{
		"the log grew, and the slower scan saw less":     {reading(0, 2, "x y"), reading(0, 1, "x"), "x y"},
		"the log grew, and the slower scan saw more":     {reading(0, 1, "x"), reading(0, 2, "x y"), "x y"},
		"the log was replaced after the faster scan":     {reading(0, 1, "x"), reading(0, 2, "y"), "x y"},
		"the log was replaced before the faster scan":    {reading(0, 2, "y"), reading(0, 1, "x"), "x y"},
		"one scan follows the other, and overrules it":   {reading(0, 1, "x"), reading(1, 2, "y"), "y"},
		"both saw the same, and it is on record as such": {reading(0, 2, "x"), reading(0, 2, "x"), "x"},
		"an older parser comes after a newer one":        {byParser(2, reading(0, 2, "x")), reading(0, 2, "y"), "x"},
	} {
		s := &Store{Dir: t.TempDir()}
		if err := errors.Join(s.Keep("a", test.first, oneListing), s.Keep("a", test.second, oneListing)); err != nil {
			t.Fatal(err)
		}
		var ids []string
		logs := everything(t, s).Logs
		for _, use := range slices.Concat(logs[0].Uses, logs[0].LostUses) {
			ids = append(ids, use.ID)
		}
		slices.Sort(ids)
		if len(logs) != 1 || strings.Join(ids, " ") != test.want || logs[0].Cursor.Size != 2 {
			t.Errorf("%s: the fires are %q at size %d, want %q at 2", name, ids, logs[0].Cursor.Size, test.want)
		}
	}
}

func TestAScanDoesNotBringBackWhatWasForgottenMeanwhile(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	slow := reading(1, 2, "x y")
	stepLog := &evidence.StepLog{Log: slow[0].Log.Clone(), Steps: []evidence.Step{{Time: evidence.UnixMillisOf(march)}}}
	err := s.Keep("a", reading(0, 1, "x"), oneListing)
	_, forgetErr := forgetBefore(s, march.Add(time.Hour))
	err = errors.Join(err, forgetErr, s.Keep("a", slow, oneListing), s.KeepStepLogs([]*evidence.StepLog{stepLog}))
	kept, trailsErr := s.StepLogs([]*evidence.Log{stepLog.Log})
	read, cursorsErr := s.Cursors("a", []string{"log"})
	if err := errors.Join(err, trailsErr, cursorsErr); err != nil {
		t.Fatal(err)
	}
	if archive := everything(t, s); len(archive.Logs)+len(archive.Totals.Places)+len(archive.Listings)+len(kept[0].Steps) > 0 || read[0].Size != 2 {
		t.Errorf("on record are %+v, %d steps and the cursor %+v", archive, len(kept[0].Steps), read[0])
	}
}

func TestForgettingDividesALogsSelfReports(t *testing.T) {
	s, read := &Store{Dir: t.TempDir()}, reading(0, 1, "")
	read[0].Log.Reports = []evidence.SelfReport{{ID: "old", Time: evidence.UnixMillisOf(march)}, {ID: "new", Time: evidence.UnixMillisOf(march.Add(2 * time.Hour))}}
	err := s.Keep("a", read, oneListing)
	counts, forgetErr := forgetBefore(s, march.Add(time.Hour))
	if err := errors.Join(err, forgetErr); err != nil {
		t.Fatal(err)
	}
	if logs := everything(t, s).Logs; counts.Reports != 1 || len(logs) != 1 || len(logs[0].Reports) != 1 || logs[0].Reports[0].ID != "new" {
		t.Errorf("%d were forgotten, which leaves %+v", counts.Reports, logs)
	}
}

func TestOnlyABetterParserReplacesAListing(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	for _, step := range []struct{ parser, tokens, want int }{{1, 10, 10}, {2, 30, 30}, {2, 40, 30}, {1, 10, 30}} {
		if err := s.Keep("a", reading(0, 1, ""), Listings{1: {Parser: step.parser, Entries: []evidence.Entry{{Tokens: step.tokens}}}}); err != nil {
			t.Fatal(err)
		}
		if got := everything(t, s).Listings[1]; got.Entries[0].Tokens != step.want {
			t.Errorf("after %+v the listing is %+v", step, got)
		}
	}
}
