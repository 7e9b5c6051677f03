package agents

import (
	"maps"
	"sync"

	"github.com/cespare/xxhash/v2"

	"example.com/st/evidence"
)

// Listings holds each distinct listing once. Its zero value is ready, and safe for concurrent use.
type Listings struct {
	mu    sync.Mutex
	known map[evidence.ListingID]*evidence.Listing
}

// NewListings starts from listings that are on record already.
func NewListings(known map[evidence.ListingID]*evidence.Listing) *Listings {
	return &Listings{known: known}
}

// Intern returns the id of a listing's text, in whatever form the log has it.
// Only for a text not met before does it call parse, whose strings must be its own.
func (l *Listings) Intern(text string, parse func() evidence.Listing) evidence.ListingID {
	id := evidence.ListingID(xxhash.Sum64String(text))
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.known[id] == nil {
		if l.known == nil {
			l.known = map[evidence.ListingID]*evidence.Listing{}
		}
		l.known[id] = new(parse())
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
