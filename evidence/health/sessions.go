package health

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/totals"
)

// Sessions indexes one agent's top-level sessions by what their models were shown.
type Sessions struct {
	data   *scan.AgentData
	window evidence.Window
	// Latest is the newest session. Its time is zero if there is none.
	Latest totals.SessionStart
	// Listed has the newest full listing of each place and model, oldest first.
	Listed []*SessionListing

	// listed and bundled say how often each skill was listed; they are made when first needed.
	counted  sync.Once
	listed   map[*evidence.Skill]*ListedCounts
	bundled  map[string]*ListedCounts
	unlisted []unlistedSessions
	first    []firstListing
	resolver *Resolver
	resolved map[listingKey]resolvedListing
	// newest is the last full listing of each profile and folder that a session started in.
	newest map[[2]string]*SessionListing
}

// unlistedSessions are those of one place with no listing on record.
type unlistedSessions struct {
	place *evidence.Log
	// starts are in order.
	starts []evidence.UnixMillis
}

// firstListing says when a session of one place first got a listing.
type firstListing struct {
	place *evidence.Log
	time  time.Time
}

// SessionListing is a listing as one session got it.
type SessionListing struct {
	evidence.ListingSent
	Log      *evidence.Log
	Listing  *evidence.Listing
	resolved resolvedListing
}

// Entry returns the skill's entry in the listing, or nil.
func (s *SessionListing) Entry(skill *evidence.Skill) *evidence.Entry { return s.resolved()[skill] }

// resolvedListing gives a listing's entries by their skills, which depends on the project.
type resolvedListing func() map[*evidence.Skill]*evidence.Entry

type listingKey struct {
	listing          evidence.ListingID
	profile, project string
}

// ListedCounts says what chances the model had to pick a skill.
type ListedCounts struct {
	// SessionsListed counts the sessions whose recorded listing had the skill, and
	// SessionsNameOnly those of them that never got its description.
	SessionsListed   int `json:"sessions_listed"`
	SessionsNameOnly int `json:"sessions_name_only"`
	// SessionsUnrecorded counts sessions with no listing on record that the skill should have been in.
	SessionsUnrecorded int       `json:"sessions_unrecorded"`
	FirstListed        time.Time `json:"-"`
	// ListedHere and NameOnlyHere are those of the first two that this machine's budget has shaped.
	ListedHere   int `json:"-"`
	NameOnlyHere int `json:"-"`
}

// NewSessions builds the index.
func NewSessions(data *scan.AgentData, resolver *Resolver, window evidence.Window) *Sessions {
	s := &Sessions{data: data, window: window, resolver: resolver, resolved: map[listingKey]resolvedListing{}, newest: map[[2]string]*SessionListing{}}
	for _, place := range data.Places {
		if place.Latest.After(s.Latest) {
			s.Latest = place.Latest
		}
		for _, last := range place.LastListings {
			log := place.Session()
			log.Key, log.Model, log.ListingsSent = last.Log, last.Model, []evidence.ListingSent{{Listing: last.Listing, Time: last.Time.Time()}}
			s.Listed = append(s.Listed, s.ListingsOf(log)...)
		}
	}
	slices.SortFunc(s.Listed, func(a, b *SessionListing) int {
		return cmp.Or(a.Time.Compare(b.Time), strings.Compare(a.Log.Key, b.Log.Key))
	})
	for _, shown := range s.Listed {
		s.newest[[2]string{shown.Log.OtherProfile, shown.Log.Dir}] = shown
	}
	return s
}

// resolveNewest does ahead of time what Current is going to need.
func (s *Sessions) resolveNewest() {
	for _, shown := range s.newest {
		shown.resolved()
	}
}

// Loaded returns one main log for each session whose logs the report asked for, oldest first.
func (s *Sessions) Loaded() []*evidence.Log {
	return totals.FirstOfEachSession(totals.MainThreads(s.data.Logs, s.window))
}

// Active reports whether a session started within the window.
func (s *Sessions) Active(window evidence.Window) bool { return window.Contains(s.Latest.Time.Time()) }

// ListingsOf returns the listings of one log, deltas included.
func (s *Sessions) ListingsOf(log *evidence.Log) []*SessionListing {
	var all []*SessionListing
	for _, sent := range log.ListingsSent {
		listing, key := s.data.Listings[sent.Listing], listingKey{sent.Listing, log.OtherProfile, log.Project}
		if listing == nil {
			continue
		}
		if s.resolved[key] == nil {
			s.resolved[key] = sync.OnceValue(func() map[*evidence.Skill]*evidence.Entry {
				entries := make(map[*evidence.Skill]*evidence.Entry, len(listing.Entries))
				for i := range listing.Entries {
					if skill := s.resolver.Listed(listing.Entries[i].Name, listing.Entries[i].Path, log); skill != nil {
						entries[skill] = &listing.Entries[i]
					}
				}
				return entries
			})
		}
		all = append(all, &SessionListing{ListingSent: sent, Log: log, Listing: listing, resolved: s.resolved[key]})
	}
	return all
}

func (s *Sessions) count() {
	s.listed, s.bundled = make(map[*evidence.Skill]*ListedCounts, len(s.data.Skills)), map[string]*ListedCounts{}
	for _, place := range s.data.History {
		session := place.Session()
		// What another machine should have listed cannot be told from the files here.
		if len(place.Unlisted) > 0 && !place.Imported() {
			s.unlisted = append(s.unlisted, unlistedSessions{session, slices.Sorted(slices.Values(place.Unlisted))})
		}
		first := firstListing{place: session}
		for _, entry := range place.ByEntry(s.data.Listings) {
			first.time = evidence.Earlier(first.time, entry.First.Time())
			if skill := s.resolver.Listed(entry.Name, entry.Path, session); skill != nil {
				if s.listed[skill] = s.listed[skill].with(entry); !place.Imported() {
					s.listed[skill].ListedHere += entry.Sessions
					s.listed[skill].NameOnlyHere += entry.NameOnly
				}
			} else if entry.Bundled {
				s.bundled[entry.Name] = s.bundled[entry.Name].with(entry)
			}
		}
		if !first.time.IsZero() && !place.Imported() {
			s.first = append(s.first, first)
		}
	}
}

// with adds an entry's sessions to an exposure, which may be nil.
func (e *ListedCounts) with(entry totals.EntryTotals) *ListedCounts {
	if e == nil {
		e = &ListedCounts{}
	}
	e.SessionsListed, e.SessionsNameOnly = e.SessionsListed+entry.Sessions, e.SessionsNameOnly+entry.NameOnly
	e.FirstListed = evidence.Earlier(e.FirstListed, entry.First.Time())
	return e
}

// ListedCounts counts the sessions that had the skill, which has been on disk since the given time.
func (s *Sessions) ListedCounts(skill *evidence.Skill, since time.Time) ListedCounts {
	s.counted.Do(s.count)
	e := *cmp.Or(s.listed[skill], &ListedCounts{})
	for _, sessions := range s.unlisted {
		if skill.Entry != "" && skill.InScopeOf(sessions.place) {
			before, _ := slices.BinarySearchFunc(sessions.starts, evidence.Earlier(since, e.FirstListed), func(start evidence.UnixMillis, t time.Time) int { return start.Time().Compare(t) })
			e.SessionsUnrecorded += len(sessions.starts) - before
		}
	}
	return e
}

// ListedBefore reports whether a session that could have had the skill got a listing before the given time.
func (s *Sessions) ListedBefore(skill *evidence.Skill, at time.Time) bool {
	s.counted.Do(s.count)
	return slices.ContainsFunc(s.first, func(first firstListing) bool { return first.time.Before(at) && skill.InScopeOf(first.place) })
}

// BundledListedCounts counts, by name, the sessions that listed each bundled skill without a file.
func (s *Sessions) BundledListedCounts() map[string]*ListedCounts {
	s.counted.Do(s.count)
	return s.bundled
}

// Newest returns the last full listing of a session in which the skill should load, or nil.
func (s *Sessions) Newest(skill *evidence.Skill) *SessionListing {
	return s.NewestWhere(skill.InScopeOf)
}

// NewestWhere returns the last full listing of the sessions that pass a test, or nil.
func (s *Sessions) NewestWhere(fits func(session *evidence.Log) bool) *SessionListing {
	var newest *SessionListing
	for _, shown := range s.newest {
		if !fits(shown.Log) {
			continue
		}
		if newest == nil || shown.Time.After(newest.Time) || shown.Time.Equal(newest.Time) && shown.Log.Key > newest.Log.Key {
			newest = shown
		}
	}
	return newest
}

// Current returns the skill's entry in the newest listing, nil if it was absent there.
// It reports false when no listing is newer than the skill's file and the settings.
func (s *Sessions) Current(skill *evidence.Skill) (*evidence.Entry, bool) {
	shown := s.Newest(skill)
	if !skill.Loads() || shown == nil || !shown.Time.After(evidence.Later(skill.Modified, s.data.Configured)) {
		return nil, false
	}
	return shown.Entry(skill), true
}
