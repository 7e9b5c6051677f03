package store

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
)

var day = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// reading is a scan's result for a log in its nth state, which shows a listing and the given fires.
func reading(from, n int64, fires string) []Read {
	log := &evidence.Log{
		Agent: "a", Key: "log", Session: "s", Project: "/p", Started: day, Understood: true,
		Shown: []evidence.Showing{{Listing: 1, Time: day}}, Cursor: evidence.Cursor{Size: n, Modified: n},
	}
	for _, id := range strings.Fields(fires) {
		log.Uses = append(log.Uses, evidence.Use{ID: id, Kind: evidence.Fire, Time: day})
	}
	return []Read{{Log: log, From: evidence.Cursor{Size: from, Modified: from}}}
}

func anyListing(evidence.ListingID) *evidence.Listing { return &evidence.Listing{} }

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
	} {
		s := &Store{Dir: t.TempDir()}
		if err := errors.Join(s.Keep(test.first, anyListing), s.Keep(test.second, anyListing)); err != nil {
			t.Fatal(err)
		}
		archive, err := s.Archive("a")
		if err != nil {
			t.Fatal(err)
		}
		var ids []string
		log := archive.Logs["log"]
		for _, use := range slices.Concat(log.Uses, log.Lost) {
			ids = append(ids, use.ID)
		}
		slices.Sort(ids)
		if strings.Join(ids, " ") != test.want || log.Cursor.Size != 2 {
			t.Errorf("%s: the fires are %q at size %d, want %q at 2", name, ids, log.Cursor.Size, test.want)
		}
	}
}

func TestAScanDoesNotBringBackWhatWasForgottenMeanwhile(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	slow := reading(1, 2, "x y")
	trail := &evidence.Trail{Log: slow[0].Log.Clone(), Steps: []evidence.Footprint{{Time: evidence.InstantOf(day)}}}
	err := s.Keep(reading(0, 1, "x"), anyListing)
	_, forgetErr := s.Forget(evidence.Horizon{Before: day.Add(time.Hour)}, func(string, string) bool { return true }, false)
	err = errors.Join(err, forgetErr, s.Keep(slow, anyListing), s.KeepTrails([]*evidence.Trail{trail}))
	archive, archiveErr := s.Archive("a")
	kept, trailsErr := s.Trails([]*evidence.Log{trail.Log})
	if err := errors.Join(err, archiveErr, trailsErr); err != nil {
		t.Fatal(err)
	}
	if log := archive.Logs["log"]; !log.Forgotten() || log.Session != "" || len(log.Uses)+len(log.Lost)+len(archive.Listings)+len(kept[0].Steps) > 0 {
		t.Errorf("on record are %+v, %d listings and %d steps", log, len(archive.Listings), len(kept[0].Steps))
	}
}

func TestForgettingDividesALogsSelfReports(t *testing.T) {
	s, read := &Store{Dir: t.TempDir()}, reading(0, 1, "")
	read[0].Log.Reports = []evidence.SelfReport{{ID: "old", Time: evidence.InstantOf(day)}, {ID: "new", Time: evidence.InstantOf(day.Add(2 * time.Hour))}}
	err := s.Keep(read, anyListing)
	loss, forgetErr := s.Forget(evidence.Horizon{Before: day.Add(time.Hour)}, func(string, string) bool { return false }, false)
	archive, archiveErr := s.Archive("a")
	if err := errors.Join(err, forgetErr, archiveErr); err != nil {
		t.Fatal(err)
	}
	if log := archive.Logs["log"]; loss.Reports != 1 || log == nil || len(log.Reports) != 1 || log.Reports[0].ID != "new" {
		t.Errorf("%d were forgotten, which leaves %+v", loss.Reports, log)
	}
}
