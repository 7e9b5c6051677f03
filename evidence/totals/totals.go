// Package totals sums up sessions and uses, so that a report need not read every log on record.
package totals

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
)

// Totals sums up sessions of one agent: all that a skill's figures and status need of them.
// Totals do not depend on the skills that are on disk, and can be added in any order.
type Totals struct {
	Places []*PlaceTotals `cbor:"1,keyasint,omitempty"`

	index map[Place]*PlaceTotals
}

// Revision is the revision of the way in which totals are made. Raise it to have the stored ones made again.
const Revision = 1

// Place is where sessions worked, as far as that decides which skill a name means.
type Place struct {
	_ struct{} `cbor:",toarray"`
	// Origin, Home, Dir, Project, ProjectID and InGit are as in Log.
	Origin, Home, Dir, Project, ProjectID string
	InGit                                 bool
	// Roots are the sessions' own, and Profiles those that hold a copy of them. Each item ends with a zero byte.
	Roots, Profiles string
}

// PlaceTotals sums up the sessions of one place.
type PlaceTotals struct {
	_ struct{} `cbor:",toarray"`
	Place
	Logs, Sessions, BadLines int
	// RecentUnderstood counts the logs in the window that hold a conversation and were understood.
	RecentUnderstood int
	// LatestUnderstood is when the newest such log began, in the window or not.
	LatestUnderstood evidence.UnixMillis
	NotUnderstood    []LogTimes
	// Unplaced has the keys of the logs whose project is still to be found.
	Unplaced []string
	// Since is when the oldest log began, and Written when a log last changed.
	Since, Written evidence.UnixMillis
	// Latest is the newest session, and LatestAnswered the newest in which a model spoke.
	Latest, LatestAnswered SessionStart
	Uses                   []UseTotals
	// LastListings has the newest full listing that each model got.
	LastListings []LastListing
	// Unlisted has the starts of the sessions with no listing on record.
	Unlisted []evidence.UnixMillis
	// Listed counts the sessions by the listings that they got, and Entries those that Condense has taken
	// from there. Both are kept only for the place at the top of a project.
	Listed  []ListedTotals
	Entries []EntryTotals

	// Moves are as in Log.
	Moves evidence.Moves `cbor:"-"`

	uses   map[useKey]int
	listed map[string]int
}

// SessionStart is when a session began, and with what.
type SessionStart struct {
	_              struct{} `cbor:",toarray"`
	Time           evidence.UnixMillis
	Model, Version string
}

// LastListing is a full listing that a main thread got.
type LastListing struct {
	_       struct{} `cbor:",toarray"`
	Listing evidence.ListingID
	Time    evidence.UnixMillis
	// Model and Log, which is the log's key, are the session's.
	Model, Log string
}

// UseTotals sums up the uses of one kind that give one name and one file.
type UseTotals struct {
	_          struct{} `cbor:",toarray"`
	Kind       evidence.UseKind
	Name, Path string
	// Of Count, ByUser were typed, and InSubagent happened outside the main thread.
	Count, ByUser, InSubagent int
	// InLedger are those that the agent's own counter counts too.
	InLedger int
	// Recent are those in the window. RecentByModel of them were the model's, with RecentMessages under them.
	Recent, RecentByModel, RecentMessages int
	Engaged                               int
	Spent                                 evidence.Tokens
	First, Last, LastByModel              evidence.UnixMillis
	// UndatedUntil is the end of the last log that has one with no time.
	UndatedUntil evidence.UnixMillis
	// Refusal, Version and Log, which is the log's key, are those of the last one.
	Refusal      evidence.Refusal
	Version, Log string
	// BodyTokens is the size of the last body that a log holds, which was loaded at BodyTime.
	BodyTokens int
	BodyTime   evidence.UnixMillis
}

type useKey struct {
	kind       evidence.UseKind
	name, path string
}

// AllTime is the window in which all that has a time is recent.
var AllTime = evidence.Window{Now: time.Unix(0, 0)}

func joined(items []string) (text string) {
	for _, item := range slices.Compact(slices.Sorted(slices.Values(items))) {
		if item != "" {
			text += item + "\x00"
		}
	}
	return text
}

func split(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
}

// Session returns a log with no facts that stands for the place's sessions.
func (p *PlaceTotals) Session() *evidence.Log {
	return &evidence.Log{
		Origin: p.Origin, Home: p.Home, Dir: p.Dir, Project: p.Project, ProjectID: p.ProjectID, InGit: p.InGit,
		Roots: split(p.Roots), Moves: p.Moves, Unplaced: len(p.Unplaced) > 0,
	}
}

// ProfileList lists the place's profiles. It is empty for an agent that has none.
func (p Place) ProfileList() []string { return split(p.Profiles) }

// placeOf returns the place of a log that lies in the given profiles.
func placeOf(log *evidence.Log, profiles string) Place {
	return Place{
		Origin: log.Origin, Home: log.Home, Dir: log.Dir, Project: log.Project, ProjectID: log.ProjectID, InGit: log.InGit,
		Roots: joined(log.Roots), Profiles: profiles,
	}
}

func (t *Totals) at(place Place) *PlaceTotals {
	if t.index == nil {
		t.index = make(map[Place]*PlaceTotals, len(t.Places))
		for _, known := range t.Places {
			t.index[known.Place] = known
		}
	}
	if t.index[place] == nil {
		t.index[place] = &PlaceTotals{Place: place}
		t.Places = append(t.Places, t.index[place])
	}
	return t.index[place]
}

// AddGroup counts a group of logs, as far as the window knows of them. No log outside the
// group may share a link with one in it, and their threads must have been linked.
func (t *Totals) AddGroup(logs []*evidence.Log, window evidence.Window) {
	var all []string
	for _, log := range logs {
		all = append(all, log.Profile)
	}
	profiles := joined(all)
	places := make(map[*evidence.Log]*PlaceTotals, len(logs))
	for _, log := range logs {
		place := t.at(placeOf(log, profiles))
		places[log] = place
		if window.HasHappened(log.Started) {
			place.Logs++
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
		if got := listings[log.Session]; len(got) == 0 {
			place.Unlisted = append(place.Unlisted, started)
		} else {
			top := place.Place
			top.Dir, top.Roots = top.Project, ""
			t.at(top).addListed(ListedTotals{Listings: got, Sessions: 1, First: started})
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
	if a.Kind == evidence.Fire || a.Refusal == evidence.RefusedCommand {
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

// Add adds other totals. Unless recent is set, nothing in them counts as within the window.
func (t *Totals) Add(other *Totals, recent bool) {
	for _, from := range other.Places {
		t.at(from.Place).add(from, recent)
	}
}

func (p *PlaceTotals) add(other *PlaceTotals, recent bool) {
	p.Logs, p.Sessions, p.BadLines = p.Logs+other.Logs, p.Sessions+other.Sessions, p.BadLines+other.BadLines
	p.NotUnderstood, p.Unlisted = append(p.NotUnderstood, other.NotUnderstood...), append(p.Unlisted, other.Unlisted...)
	p.Unplaced = append(p.Unplaced, other.Unplaced...)
	p.Since, p.Written = earliest(p.Since, other.Since), max(p.Written, other.Written)
	p.LatestUnderstood = max(p.LatestUnderstood, other.LatestUnderstood)
	if recent {
		p.RecentUnderstood += other.RecentUnderstood
	}
	p.addStart(other.Latest)
	p.addStart(other.LatestAnswered)
	for _, use := range other.Uses {
		if !recent {
			use.Recent, use.RecentByModel, use.RecentMessages = 0, 0, 0
		}
		p.addUse(use)
	}
	for _, listing := range other.LastListings {
		p.addListing(listing)
	}
	for _, listed := range other.Listed {
		p.addListed(listed)
	}
	p.addEntries(other.Entries)
}

// After reports whether the session began after another. Ties are broken so that the order of adding does not matter.
func (s SessionStart) After(other SessionStart) bool {
	return cmp.Or(cmp.Compare(s.Time, other.Time), strings.Compare(s.Model, other.Model), strings.Compare(s.Version, other.Version)) > 0
}

func (p *PlaceTotals) addStart(start SessionStart) {
	if start.After(p.Latest) {
		p.Latest = start
	}
	if start.Model != "" && start.After(p.LatestAnswered) {
		p.LatestAnswered = start
	}
}

// Compare orders listings by when they were shown.
func (l LastListing) Compare(other LastListing) int {
	return cmp.Or(cmp.Compare(l.Time, other.Time), strings.Compare(l.Log, other.Log))
}

func (p *PlaceTotals) addListing(listing LastListing) {
	if i := slices.IndexFunc(p.LastListings, func(l LastListing) bool { return l.Model == listing.Model }); i < 0 {
		p.LastListings = append(p.LastListings, listing)
	} else if listing.Compare(p.LastListings[i]) >= 0 {
		p.LastListings[i] = listing
	}
}

func (p *PlaceTotals) addUse(use UseTotals) {
	if p.uses == nil {
		p.uses = make(map[useKey]int, len(p.Uses))
		for i := range p.Uses {
			p.uses[useKey{p.Uses[i].Kind, p.Uses[i].Name, p.Uses[i].Path}] = i
		}
	}
	key := useKey{use.Kind, use.Name, use.Path}
	if i, known := p.uses[key]; known {
		p.Uses[i].Add(&use)
	} else {
		p.uses[key], p.Uses = len(p.Uses), append(p.Uses, use)
	}
}

// Add adds other uses. The name, file, refusal and log are then those of the last of all.
func (u *UseTotals) Add(other *UseTotals) {
	if u.Count == 0 || cmp.Or(cmp.Compare(other.Last, u.Last), strings.Compare(other.Log, u.Log)) > 0 {
		u.Kind, u.Name, u.Path, u.Last, u.Refusal, u.Log = other.Kind, other.Name, other.Path, other.Last, other.Refusal, other.Log
		u.Version = cmp.Or(other.Version, u.Version)
	} else {
		u.Version = cmp.Or(u.Version, other.Version)
	}
	if cmp.Or(cmp.Compare(other.BodyTime, u.BodyTime), cmp.Compare(other.BodyTokens, u.BodyTokens)) > 0 {
		u.BodyTokens, u.BodyTime = other.BodyTokens, other.BodyTime
	}
	u.First, u.LastByModel = earliest(u.First, other.First), max(u.LastByModel, other.LastByModel)
	u.UndatedUntil = max(u.UndatedUntil, other.UndatedUntil)
	u.Count += other.Count
	u.ByUser += other.ByUser
	u.InSubagent += other.InSubagent
	u.InLedger += other.InLedger
	u.Recent += other.Recent
	u.RecentByModel += other.RecentByModel
	u.RecentMessages += other.RecentMessages
	u.Engaged += other.Engaged
	u.Spent.Add(other.Spent)
}

// earliest returns the earlier of two instants. It takes zero as unknown.
func earliest(a, b evidence.UnixMillis) evidence.UnixMillis {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}

// Relocate makes the place that of a session, which is the place's own after Log.Relocate.
func (p *PlaceTotals) Relocate(session *evidence.Log) {
	p.Place, p.Moves = placeOf(session, p.Profiles), session.Moves
	for i := range p.Uses {
		p.Uses[i].Path = p.Moves.Apply(p.Uses[i].Path)
	}
}
