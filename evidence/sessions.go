package evidence

import (
	"slices"
	"time"
)

// Sessions indexes one agent's top-level sessions by what their models were shown.
type Sessions struct {
	account *Account
	// All has one main log per session, oldest first.
	All []*Log
	// Listed has every full listing of a main thread, oldest first.
	Listed []*Shown
	// audiences are the distinct sets of listings that sessions of a project got.
	// Thousands of sessions make only a few.
	audiences []*audience
	// unlisted are the sessions with no listing on record, oldest first.
	unlisted []*Log
	resolver *Resolver
	offers   map[offerKey]*offer
	// newest is the last full listing of each folder that a session started in.
	newest map[string]*Shown
}

// Shown is a listing as one session got it.
type Shown struct {
	Showing
	Log     *Log
	Listing *Listing
	offer   *offer
}

// Entry returns the skill's entry in the listing, or nil.
func (s *Shown) Entry(skill *Skill) *Entry { return s.offer.skills[skill] }

// offer is a listing with its entries resolved, which depends on the project.
type offer struct {
	skills  map[*Skill]*Entry
	bundled map[string]*Entry
}

type offerKey struct {
	listing ListingID
	project string
}

type audience struct {
	offers []*offer
	first  time.Time
	count  int
}

// Exposure says what chances the model had to pick a skill.
type Exposure struct {
	// SessionsListed counts the sessions whose recorded listing had the skill, and
	// SessionsNameOnly those of them that never got its description.
	SessionsListed   int `json:"sessions_listed"`
	SessionsNameOnly int `json:"sessions_name_only"`
	// SessionsUnrecorded counts sessions with no listing on record that the skill should have been in.
	SessionsUnrecorded int       `json:"sessions_unrecorded"`
	FirstListed        time.Time `json:"-"`
}

// NewSessions builds the index.
func NewSessions(account *Account, resolver *Resolver, window Window) *Sessions {
	s := &Sessions{account: account, resolver: resolver, offers: map[offerKey]*offer{}, newest: map[string]*Shown{}}
	logs := slices.DeleteFunc(slices.Clone(account.Logs), func(l *Log) bool {
		return !l.Main() || l.Session == "" || !window.Knows(l.Started)
	})
	slices.SortFunc(logs, OriginalFirst)
	offered := map[string][]*offer{}
	for _, log := range logs {
		offers, seen := offered[log.Session]
		if !seen {
			s.All = append(s.All, log)
		}
		for _, shown := range s.Showings(log) {
			if !window.Knows(shown.Time) {
				continue
			}
			if !slices.Contains(offers, shown.offer) {
				offers = append(offers, shown.offer)
			}
			if !shown.Delta {
				s.Listed = append(s.Listed, shown)
			}
		}
		offered[log.Session] = offers
	}
	slices.SortStableFunc(s.Listed, func(a, b *Shown) int { return a.Time.Compare(b.Time) })
	for _, shown := range s.Listed {
		s.newest[shown.Log.Dir] = shown
	}
	s.group(offered)
	return s
}

func (s *Sessions) group(offered map[string][]*offer) {
	byFirst := map[*offer][]*audience{}
	for _, log := range s.All {
		offers := offered[log.Session]
		if len(offers) == 0 {
			s.unlisted = append(s.unlisted, log)
			continue
		}
		like := byFirst[offers[0]]
		i := slices.IndexFunc(like, func(a *audience) bool { return slices.Equal(a.offers, offers) })
		if i < 0 {
			i, like = len(like), append(like, &audience{offers: offers, first: log.Started})
			byFirst[offers[0]], s.audiences = like, append(s.audiences, like[i])
		}
		like[i].count++
	}
}

// Active reports whether a session started within the window.
func (s *Sessions) Active(window Window) bool {
	return len(s.All) > 0 && window.Holds(s.All[len(s.All)-1].Started)
}

// Showings returns the listings of one log, deltas included.
func (s *Sessions) Showings(log *Log) []*Shown {
	var all []*Shown
	for _, showing := range log.Shown {
		listing := s.account.Listings[showing.Listing]
		if listing == nil {
			continue
		}
		key := offerKey{showing.Listing, log.Project}
		o := s.offers[key]
		if o == nil {
			o = &offer{skills: make(map[*Skill]*Entry, len(listing.Entries)), bundled: map[string]*Entry{}}
			for i := range listing.Entries {
				entry := &listing.Entries[i]
				// A listing has no aliases: a bare name is not the plugin skill that ends in it.
				if skill := s.resolver.Resolve(entry.Name, entry.Path, log); skill != nil && (entry.Path != "" || skill.Name == entry.Name) {
					o.skills[skill] = entry
				} else if entry.Bundled {
					o.bundled[entry.Name] = entry
				}
			}
			s.offers[key] = o
		}
		all = append(all, &Shown{Showing: showing, Log: log, Listing: listing, offer: o})
	}
	return all
}

// Exposure counts the sessions that had the skill, which has been on disk since the given time.
func (s *Sessions) Exposure(skill *Skill, since time.Time) Exposure {
	e := s.exposure(func(o *offer) *Entry { return o.skills[skill] })
	if skill.Entry != "" {
		from, _ := slices.BinarySearchFunc(s.unlisted, Earlier(since, e.FirstListed), func(l *Log, t time.Time) int { return l.Started.Compare(t) })
		for _, log := range s.unlisted[from:] {
			if skill.Reaches(log) {
				e.SessionsUnrecorded++
			}
		}
	}
	return e
}

// BundledExposure counts the sessions that listed a bundled skill.
func (s *Sessions) BundledExposure(name string) Exposure {
	return s.exposure(func(o *offer) *Entry { return o.bundled[name] })
}

func (s *Sessions) exposure(entryIn func(*offer) *Entry) Exposure {
	var e Exposure
	for _, a := range s.audiences {
		listed, described := false, false
		for _, o := range a.offers {
			if entry := entryIn(o); entry != nil {
				listed, described = true, described || entry.Description != ""
			}
		}
		if !listed {
			continue
		}
		e.SessionsListed += a.count
		e.FirstListed = Earlier(e.FirstListed, a.first)
		if !described {
			e.SessionsNameOnly += a.count
		}
	}
	return e
}

// Newest returns the last full listing of a session in which the skill should load, or nil.
func (s *Sessions) Newest(skill *Skill) *Shown {
	var newest *Shown
	for _, shown := range s.newest {
		if !skill.Reaches(shown.Log) {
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
func (s *Sessions) Current(skill *Skill) (*Entry, bool) {
	shown := s.Newest(skill)
	if !skill.Loads() || shown == nil || !shown.Time.After(Later(skill.Modified, s.account.Configured)) {
		return nil, false
	}
	return shown.Entry(skill), true
}

// Reaches reports whether a session started where the skill is in scope.
func (s *Skill) Reaches(session *Log) bool {
	if s.Project == "" {
		return !slices.ContainsFunc(s.Obstacles, func(o Obstacle) bool { return o.Project != "" && o.Project == session.Project })
	}
	return s.inProjectOf(session) && (s.Dir == "" || s.Dir == s.Project || Within(session.Dir, s.Dir))
}

// inProjectOf allows for projects outside git, which have no top: a folder above counts.
func (s *Skill) inProjectOf(session *Log) bool {
	return s.Project == "" || s.Project == session.Project || !session.InGit && Within(session.Dir, s.Project)
}
