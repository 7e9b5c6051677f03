package logfile

import (
	"maps"
	"sync"

	"github.com/cespare/xxhash/v2"

	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/secret"
)

// Listings holds each distinct listing once. Its zero value is ready, and safe for concurrent use.
type Listings struct {
	mu     sync.Mutex
	known  map[evidence.ListingID]*evidence.Listing
	parser int
	// targets has what ByTarget has worked out, and realPaths the files that it has resolved for any listing.
	targets   map[evidence.ListingID]map[string]*evidence.Entry
	realPaths map[string]string
}

// NewListings starts from listings that are on record already, for a parser of the given revision.
func NewListings(known map[evidence.ListingID]*evidence.Listing, parser int) *Listings {
	return &Listings{known: known, parser: parser}
}

// Intern returns the id of a listing's text, in whatever form the log has it.
// Only for a text that this parser has not met before does it call parse, whose strings must be its own.
func (l *Listings) Intern(text string, parse func() evidence.Listing) evidence.ListingID {
	id := evidence.ListingID(xxhash.Sum64String(text))
	l.mu.Lock()
	defer l.mu.Unlock()
	if known := l.known[id]; known == nil || known.Parser < l.parser {
		if l.known == nil {
			l.known = map[evidence.ListingID]*evidence.Listing{}
		}
		listing := parse()
		for i := range listing.Entries {
			listing.Entries[i].Description = secret.Mask(listing.Entries[i].Description)
		}
		listing.Parser, l.known[id] = l.parser, &listing
		delete(l.targets, id)
	}
	return id
}

// Get returns the listing with the id, or nil.
func (l *Listings) Get(id evidence.ListingID) *evidence.Listing {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.known[id]
}

// All returns every listing.
func (l *Listings) All() map[evidence.ListingID]*evidence.Listing {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.known)
}

// ByTarget returns a listing's entries by the real paths of their files. Many
// sessions share a listing, so its links are resolved once for all of them.
func (l *Listings) ByTarget(id evidence.ListingID) map[string]*evidence.Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	if listing := l.known[id]; listing != nil && l.targets[id] == nil {
		if l.targets == nil {
			l.targets, l.realPaths = map[evidence.ListingID]map[string]*evidence.Entry{}, map[string]string{}
		}
		l.targets[id] = map[string]*evidence.Entry{}
		for i := range listing.Entries {
			entry := &listing.Entries[i]
			if _, known := l.realPaths[entry.Path]; !known {
				l.realPaths[entry.Path], _ = reach.EvalSymlinks(entry.Path) // empty for a file that is gone
			}
			if target := l.realPaths[entry.Path]; target != "" {
				l.targets[id][target] = entry
			}
		}
	}
	return l.targets[id]
}
