package totals

import (
	"slices"

	"example.com/st/evidence"
)

// AddGroup counts a group of logs, as far as the window knows of them. No log outside the
// group may share a link with one in it, and their threads must have been linked.
func (t *Totals) AddGroup(logs []*evidence.Log, window evidence.Window) {
	profiles := map[string][]string{}
	for _, log := range logs {
		origin := evidence.OriginOf(log.Home)
		profiles[origin] = append(profiles[origin], log.Profile)
	}
	joinedProfiles, copies := make(map[string]string, len(profiles)), map[*evidence.Log]bool(nil)
	for origin, all := range profiles {
		joinedProfiles[origin] = joined(all)
	}
	if len(profiles) > 1 {
		copies = readTwice(logs)
	}
	places := make(map[*evidence.Log]*PlaceTotals, len(logs))
	for _, log := range logs {
		place := t.at(placeOf(log, joinedProfiles[evidence.OriginOf(log.Home)]))
		if places[log] = place; copies[log] {
			continue
		}
		if window.HasHappened(log.Started) {
			place.Logs++
		}
		if !log.Main() && log.Label != "" && window.HasHappened(log.Started) {
			place.addSubagent(log.Label, evidence.UnixMillisOf(log.Started))
		}
		place.BadLines += log.BadLines
		place.Written = max(place.Written, evidence.UnixMillisOf(evidence.Later(log.Started, log.Written())))
		if log.Understood || !log.Cursor.NotUnderstood {
			place.Since = earliest(place.Since, evidence.UnixMillisOf(log.Started))
		}
		if log.Unplaced {
			place.Unplaced = append(place.Unplaced, log.Key)
		}
		if log.Cursor.NotUnderstood {
			place.NotUnderstood = append(place.NotUnderstood, timesOf(log))
		} else if (log.Format.Replied || log.Model != "" || len(log.Uses) > 0) && window.HasHappened(log.Started) {
			place.LatestUnderstood = max(place.LatestUnderstood, evidence.UnixMillisOf(log.Started))
			if timesOf(log).inWindow(window) {
				place.RecentUnderstood++
			}
		}
	}
	t.addSessions(logs, places, window)

	activations := evidence.Activations(logs, window)
	engaged := engagedOnce(activations)
	for i, a := range activations {
		places[a.Log].addUse(totalsOf(a, engaged[i], window))
	}
	met := map[string]bool{}
	for _, log := range logs {
		for _, use := range log.Indirect {
			if window.HasHappened(use.Time) && (use.Kind == evidence.Touch || !met[use.ID]) {
				met[use.ID] = true
				places[log].addUse(totalsOf(&evidence.Activation{Use: use, Log: log}, nil, window))
			}
		}
	}
}

// readTwice picks the imported logs of threads that another machine has read too.
func readTwice(logs []*evidence.Log) map[*evidence.Log]bool {
	copies, readBy := map[*evidence.Log]bool{}, map[evidence.Thread]string{}
	for _, log := range slices.SortedFunc(slices.Values(logs), evidence.OriginalFirst) {
		if origin, met := readBy[evidence.ThreadOf(log)]; met {
			copies[log] = log.Imported() && origin != evidence.OriginOf(log.Home)
		} else {
			readBy[evidence.ThreadOf(log)] = evidence.OriginOf(log.Home)
		}
	}
	return copies
}

func (t *Totals) addSessions(logs []*evidence.Log, places map[*evidence.Log]*PlaceTotals, window evidence.Window) {
	mains, listings := MainThreads(logs, window), map[string][]evidence.ListingID{}
	for _, log := range mains {
		start := SessionStart{Time: evidence.UnixMillisOf(log.Started), Model: log.Model, Version: log.Version}
		places[log].addStart(start)
		for _, shown := range log.ListingsSent {
			if !window.HasHappened(shown.Time) {
				continue
			}
			if !slices.Contains(listings[log.Session], shown.Listing) {
				listings[log.Session] = append(listings[log.Session], shown.Listing)
			}
			if !shown.Delta {
				places[log].addListing(LastListing{Listing: shown.Listing, Time: evidence.UnixMillisOf(shown.Time), Model: log.Model, Log: log.Key})
			}
		}
	}
	for _, log := range FirstOfEachSession(mains) {
		place, started := places[log], evidence.UnixMillisOf(log.Started)
		place.Sessions++
		if got := listings[log.Session]; len(got) > 0 {
			top := place.Place
			top.Dir, top.Roots = top.Project, ""
			t.at(top).addListed(ListedTotals{Listings: got, Sessions: 1, First: started})
		} else if log.Model != "" || log.Format.Replied || len(log.Uses) > 0 {
			// A session that never reached the model offered it nothing.
			place.Unlisted = append(place.Unlisted, started)
		}
	}
}

// MainThreads picks the logs of sessions' own threads that the window knows, each before its copies.
func MainThreads(logs []*evidence.Log, window evidence.Window) []*evidence.Log {
	mains := slices.DeleteFunc(slices.Clone(logs), func(l *evidence.Log) bool { return !l.Main() || l.Session == "" || !window.HasHappened(l.Started) })
	slices.SortFunc(mains, evidence.OriginalFirst)
	return mains
}

// FirstOfEachSession keeps the first log of each session.
func FirstOfEachSession(logs []*evidence.Log) []*evidence.Log {
	seen := make(map[string]bool, len(logs))
	return slices.DeleteFunc(slices.Clone(logs), func(log *evidence.Log) bool {
		again := seen[log.Session]
		seen[log.Session] = true
		return again
	})
}

// engagedOnce returns the messages that count for each activation. A message that is under
// several activations of one skill counts once, so the first of them gets the messages of all.
func engagedOnce(activations []*evidence.Activation) []evidence.Messages {
	type skill struct{ name, project string }
	lists, firsts := make([][]evidence.Messages, len(activations)), map[skill][]int{}
	for i, a := range activations {
		key, owner := skill{evidence.BareName(a.Name), a.Log.Project}, i
		if at := slices.IndexFunc(firsts[key], func(first int) bool { return sameSkill(&activations[first].Use, &a.Use) }); at >= 0 {
			owner = firsts[key][at]
		} else if a.Kind == evidence.Fire || a.Kind == evidence.Preload {
			firsts[key] = append(firsts[key], i)
		}
		lists[owner] = append(lists[owner], a.Messages)
	}
	engaged := make([]evidence.Messages, len(activations))
	for i := range lists {
		engaged[i] = evidence.DistinctMessages(lists[i]...)
	}
	return engaged
}

// sameSkill reports whether two uses with one bare name may be of one skill.
func sameSkill(a, b *evidence.Use) bool {
	if a.Path != "" && b.Path != "" {
		return a.Path == b.Path
	}
	return a.Name == b.Name || b.Kind == evidence.ContinuedWork
}

func totalsOf(a *evidence.Activation, engaged evidence.Messages, window evidence.Window) UseTotals {
	at := evidence.UnixMillisOf(a.Time)
	u := UseTotals{Kind: a.Kind, Name: a.Name, Path: a.Path, Count: 1, Engaged: len(engaged), Spent: evidence.SumTokens(engaged), First: at, Last: at, Refusal: a.Refusal, Version: a.Version, Log: a.Log.Key}
	if a.By == evidence.ByUser {
		u.ByUser = 1
	} else {
		u.LastByModel = at
	}
	if !a.Log.Main() {
		u.InSubagent = 1
	}
	// The ledger counts a load before the skill's own commands can fail it.
	if a.Kind == evidence.Fire || a.Refusal.OfCommand() {
		u.InLedger = 1
	}
	if window.Contains(a.Time) {
		u.Recent = 1
		if a.By == evidence.ByModel {
			u.RecentByModel, u.RecentMessages = 1, len(a.Messages)
		}
	}
	if a.BodyTokens > 0 {
		u.BodyTokens, u.BodyTime = a.BodyTokens, at
	}
	if at == 0 {
		u.UndatedUntil = timesOf(a.Log).Last
	}
	return u
}
