package store

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/st/evidence"
	"example.com/st/evidence/totals"
)

// generatedLog makes a state of one of a few logs. Sessions, uses and messages come from small sets, so that
// logs copy each other, join groups and move from day to day.
func generatedLog(t *rapid.T, size int64) *evidence.Log {
	at := func(name string) time.Time {
		return march.Add(time.Duration(rapid.IntRange(0, 30*24).Draw(t, name)) * time.Hour)
	}
	project := rapid.SampledFrom([]string{"/p", "/q"}).Draw(t, "project")
	log := &evidence.Log{
		Agent: "a", Key: fmt.Sprint("log", rapid.IntRange(0, 14).Draw(t, "key")), Session: fmt.Sprint("s", rapid.IntRange(0, 20).Draw(t, "session")),
		Thread: rapid.SampledFrom([]string{"", "", "", "t1", "t2"}).Draw(t, "thread"), Model: rapid.SampledFrom([]string{"", "m", "n"}).Draw(t, "model"),
		Dir: project, Project: project, Started: at("started"), Understood: true, Cursor: evidence.Cursor{Size: size, Modified: march.UnixNano() + size, Parser: 1},
	}
	for range rapid.IntRange(0, 2).Draw(t, "listings") {
		log.AddListingSent(evidence.ListingSent{Listing: evidence.ListingID(rapid.IntRange(1, 3).Draw(t, "listing")), Time: at("shown")})
	}
	for range rapid.IntRange(0, 3).Draw(t, "uses") {
		id := rapid.IntRange(0, 40).Draw(t, "use")
		use := evidence.Use{
			ID: fmt.Sprint(id), Name: []string{"notes", "deploy"}[id%2], By: []evidence.Actor{evidence.ByModel, evidence.ByModel, evidence.ByUser}[id%3], Time: at("fired"),
			Kind: []evidence.UseKind{evidence.Fire, evidence.Fire, evidence.Fire, evidence.FailedCall, evidence.Preload}[id%5],
		}
		for n := range rapid.IntRange(0, 3).Draw(t, "messages") {
			use.Messages = append(use.Messages, evidence.Message{ID: evidence.MessageID(10*id + n + 2), Tokens: evidence.Tokens{Output: int64(n)}})
		}
		log.Uses = append(log.Uses, use)
	}
	return log
}

var threeListings = Listings{
	1: {Entries: []evidence.Entry{{Name: "notes", Description: "Notes."}}},
	2: {Entries: []evidence.Entry{{Name: "notes"}, {Name: "deploy", Description: "Deploys."}}},
	3: {Entries: []evidence.Entry{{Name: "deploy"}}},
}

// figures is totals in a form that does not depend on the order in which they were added. It leaves
// out what a query does not look up when it asks about the past: the logs that began later.
func figures(totals *totals.Totals) map[string]string {
	all := map[string]string{}
	for _, p := range totals.Places {
		if p.Sessions > 0 {
			all[p.Project] = fmt.Sprint(p.Sessions, p.Latest, p.LatestAnswered, slices.Sorted(slices.Values(p.Unlisted)), p.RecentUnderstood)
		}
		// A message under several uses of a skill counts for just one of them.
		engaged, spent := map[string]int{}, map[string]int64{}
		for _, use := range p.Uses {
			engaged[use.Name], spent[use.Name] = engaged[use.Name]+use.Engaged, spent[use.Name]+use.Spent.Total()
			all[p.Project+" under "+use.Name] = fmt.Sprint(engaged[use.Name], spent[use.Name])
			use.Engaged, use.Spent = 0, evidence.Tokens{}
			all[fmt.Sprint(p.Project, use.Kind, use.Name)] = fmt.Sprint(use)
		}
		for _, entry := range p.ByEntry(threeListings) {
			all[p.Project+" listed "+entry.Name] = fmt.Sprint(entry)
		}
		for _, last := range p.LastListings {
			all[p.Project+" last for "+last.Model] = fmt.Sprint(last.Time, last.Log)
		}
	}
	return all
}

func TestKeptTotalsEqualThoseOfTheFacts(t *testing.T) {
	if err := cmp.Or(flag.Set("rapid.seed", "7"), flag.Set("rapid.checks", "40"), flag.Set("rapid.nofailfile", "true"), flag.Set("rapid.shrinktime", "3s")); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(r *rapid.T) {
		s, facts := &Store{Dir: t.TempDir()}, map[string]*evidence.Log{}
		for round := range int64(rapid.IntRange(1, 5).Draw(r, "scans")) {
			fresh := map[string]Read{}
			for range rapid.IntRange(0, 8).Draw(r, "logs") {
				log := generatedLog(r, round+1)
				fresh[log.Key] = Read{Log: log, From: cmp.Or(facts[log.Key], &evidence.Log{}).Cursor}
			}
			batch := slices.SortedFunc(maps.Values(fresh), func(a, b Read) int { return strings.Compare(a.Log.Key, b.Log.Key) })
			query := Query{Window: evidence.Window{
				Now: march.Add(time.Duration(rapid.IntRange(0, 40*24).Draw(r, "now")) * time.Hour), Days: rapid.IntRange(1, 20).Draw(r, "days"), Past: rapid.Bool().Draw(r, "past"),
			}}
			known := maps.Clone(facts)
			for _, read := range batch {
				known[read.Log.Key] = read.Log.Clone()
			}
			if rapid.IntRange(0, 4).Draw(r, "unsaved") == 0 {
				query.Unsaved = batch
			} else if err := s.Keep("a", batch, threeListings); err != nil {
				r.Fatal(err)
			} else {
				facts = known
			}
			// All the facts as one group owe nothing to the store's groups, days and sums.
			var rebuilt totals.Totals
			rebuilt.AddGroup(slices.Collect(maps.Values(known)), query.Window)
			for _, state := range []string{"new", "stored"} {
				archive, err := s.Archive("a", query)
				if got, want := figures(archive.Totals), figures(&rebuilt); err != nil || !reflect.DeepEqual(got, want) {
					r.Fatalf("%v: the %s totals are\n%v, want\n%v", err, state, got, want)
				}
			}
		}
	})
}

func TestManyListingsAreCountedByEntry(t *testing.T) {
	const sessions = 2 * mostListingSets
	s, shown := &Store{Dir: t.TempDir()}, Listings{}
	var batch []Read
	for n := range sessions {
		id, at := evidence.ListingID(n+1), march.Add(time.Duration(n)*time.Hour)
		shown[id] = &evidence.Listing{Entries: []evidence.Entry{{Name: "notes", Description: strings.Repeat("x", n%2)}, {Name: fmt.Sprint("own", n)}}}
		batch = append(batch, Read{Log: &evidence.Log{Agent: "a", Key: fmt.Sprint(n), Session: fmt.Sprint(n), Started: at, ListingsSent: []evidence.ListingSent{{Listing: id, Time: at}}}})
	}
	if err := s.Keep("a", batch, shown); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		archive, err := s.Archive("a", Query{Window: evidence.Window{Now: march.AddDate(1, 0, 0), Days: 14}})
		if err != nil {
			t.Fatal(err)
		}
		entries := archive.Totals.Places[0].ByEntry(archive.Listings)
		if notes := entries[0]; len(entries) != sessions+1 || notes.Sessions != sessions || notes.NameOnly != sessions/2 || len(archive.Listings) > mostListingSets {
			t.Errorf("%d entries from %d listings, the first %+v", len(entries), len(archive.Listings), notes)
		}
	}
}

func TestAQueryGetsOnlyTheLogsThatItAsksFor(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	var batch []Read
	for key, daysAgo := range map[string]int{"old": 50, "old and compacted": 40, "recent": 3} {
		log := &evidence.Log{Agent: "a", Key: key, Session: key, Started: march.AddDate(0, 0, -daysAgo)}
		if strings.HasSuffix(key, "compacted") {
			log.Compactions = []time.Time{log.Started}
		}
		batch = append(batch, Read{Log: log})
	}
	if err := s.Keep("a", batch, nil); err != nil {
		t.Fatal(err)
	}
	for want, query := range map[string]Query{
		"": {}, "recent": {Since: new(march.AddDate(0, 0, -5))}, "old and compacted": {FullLogs: true}, "old,old and compacted,recent": {Since: &time.Time{}},
	} {
		query.Window = evidence.Window{Now: march, Days: 14}
		archive, err := s.Archive("a", query)
		var keys []string
		for _, log := range archive.Logs {
			keys = append(keys, log.Key)
		}
		if err != nil || strings.Join(keys, ",") != want || archive.Totals.Places[0].Sessions != 3 {
			t.Errorf("%v: got %q, want %q", err, keys, want)
		}
	}
}
