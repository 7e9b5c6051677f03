package store

import (
	"fmt"
	"slices"

	"example.com/st/evidence"
)

// Listings that differ in one entry share all the others, so each entry is stored once, by its hash.
const (
	listings table[storedListing]  = "listing-entries"
	entries  table[evidence.Entry] = "entries"
)

type storedListing struct {
	Chars int `cbor:"1,keyasint,omitempty"`
	// Entries has the keys of the entries, one after another.
	Entries []byte `cbor:"2,keyasint,omitempty"`
	Parser  int    `cbor:"3,keyasint,omitempty"`
}

const entryKeySize = 8

// Listings holds listings by their ids.
type Listings = map[evidence.ListingID]*evidence.Listing

func listingKey(agent string, id evidence.ListingID) string {
	return fmt.Sprintf("%s/%016x", agent, uint64(id))
}

// keepListings stores those of the named listings that are given, and are new or from a better parser.
func keepListings(tx *transaction, agent string, named []evidence.ListingID, given Listings) {
	slices.Sort(named)
	fresh, keys := map[string]*evidence.Entry{}, map[evidence.Entry]string{}
	for _, id := range slices.Compact(named) {
		listing := given[id]
		if listing == nil {
			continue
		} else if known := listings.get(tx, listingKey(agent, id)); known != nil && known.Parser >= listing.Parser {
			continue
		}
		stored := storedListing{Chars: listing.Chars, Parser: listing.Parser}
		for i, entry := range listing.Entries {
			if keys[entry] == "" {
				raw, err := encoding().Marshal(&entry)
				tx.fail(err)
				if keys[entry] = hashKey("", string(raw)); !entries.has(tx, keys[entry]) {
					fresh[keys[entry]] = &listing.Entries[i]
				}
			}
			stored.Entries = append(stored.Entries, keys[entry]...)
		}
		listings.put(tx, listingKey(agent, id), &stored)
	}
	entries.putAll(tx, fresh)
}

// listingReader reads an agent's listings into a map, and decodes each entry once.
type listingReader struct {
	tx      *transaction
	agent   string
	into    Listings
	entries map[string]*evidence.Entry
}

func newListingReader(tx *transaction, agent string, into Listings) *listingReader {
	return &listingReader{tx: tx, agent: agent, into: into, entries: map[string]*evidence.Entry{}}
}

func (r *listingReader) readShown(log *evidence.Log) {
	for _, sent := range log.ListingsSent {
		r.read(sent.Listing)
	}
}

func (r *listingReader) read(ids ...evidence.ListingID) {
	for _, id := range ids {
		if r.into[id] == nil {
			if listing := r.listing(id); listing != nil {
				r.into[id] = listing
			}
		}
	}
}

// listing returns nil if any entry is lost: the rest would say that the skill was not listed.
func (r *listingReader) listing(id evidence.ListingID) *evidence.Listing {
	stored := listings.get(r.tx, listingKey(r.agent, id))
	if stored == nil {
		return nil
	}
	listing := &evidence.Listing{Chars: stored.Chars, Parser: stored.Parser, Entries: make([]evidence.Entry, 0, len(stored.Entries)/entryKeySize)}
	for key := range slices.Chunk(stored.Entries, entryKeySize) {
		entry := r.entries[string(key)]
		if entry == nil {
			if entry = entries.get(r.tx, string(key)); entry == nil {
				return nil
			}
			r.entries[string(key)] = entry
		}
		listing.Entries = append(listing.Entries, *entry)
	}
	return listing
}
