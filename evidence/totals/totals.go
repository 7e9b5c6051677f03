// Package totals sums up sessions and uses, so that a report need not read every log on record.
package totals

import (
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
const Revision = 4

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
	// Subagents has when a subagent of each type last started.
	Subagents map[string]evidence.UnixMillis

	// Moves and OtherProfile are as in Log.
	Moves        evidence.Moves `cbor:"-"`
	OtherProfile string         `cbor:"-"`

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
		Roots: split(p.Roots), Moves: p.Moves, OtherProfile: p.OtherProfile, Unplaced: len(p.Unplaced) > 0,
	}
}

// Imported reports whether the place's sessions were read on another machine.
func (p Place) Imported() bool { return evidence.OriginOf(p.Home) != "" }

// ProfileList lists the place's profiles.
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

// Relocate makes the place that of a session, which is the place's own after Log.Relocate.
func (p *PlaceTotals) Relocate(session *evidence.Log) {
	p.Place, p.Moves = placeOf(session, p.Profiles), session.Moves
	for i := range p.Uses {
		p.Uses[i].Path = p.Moves.Apply(p.Uses[i].Path)
	}
}
