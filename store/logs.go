package store

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"example.com/st/evidence"
)

// Keys in the first two tables start with the agent's name and a slash.
const (
	logs     Table[evidence.Log]       = "logs"
	listings Table[evidence.Listing]   = "listings"
	editions Table[[]evidence.Edition] = "editions"
)

// Archive is facts from one agent's logs.
type Archive struct {
	Logs     map[string]*evidence.Log
	Listings map[evidence.ListingID]*evidence.Listing
	// Horizons say what must not be read into it again.
	Horizons evidence.Horizons
}

// Archive returns all that is on record of an agent's logs.
func (s *Store) Archive(agent string) (Archive, error) {
	archive := Archive{Listings: map[evidence.ListingID]*evidence.Listing{}}
	prefix := agent + "/"
	err := s.View(func(tx *Tx) (err error) {
		if archive.Horizons, err = horizonsIn(tx); err != nil {
			return err
		}
		if archive.Logs, err = logs.all(tx, prefix); err != nil {
			return err
		}
		for key, log := range archive.Logs {
			log.Agent, log.Key = agent, key
		}
		shown, err := listings.all(tx, prefix)
		for key, listing := range shown {
			id, _ := strconv.ParseUint(key, 16, 64)
			archive.Listings[evidence.ListingID(id)] = listing
		}
		return err
	})
	return archive, err
}

// Read is a log as a scan has read it, from the cursor that was on record.
type Read struct {
	Log  *evidence.Log
	From evidence.Cursor
}

// Keep commits logs, each with the cursor that covers its facts, and the listings that they
// name. What another st has kept or forgotten since they were read stays so.
func (s *Store) Keep(batch []Read, listing func(evidence.ListingID) *evidence.Listing) error {
	// bbolt splits pages only at the commit, so keys out of order take quadratic time.
	slices.SortFunc(batch, func(a, b Read) int { return strings.Compare(a.Log.Key, b.Log.Key) })
	return s.Update(func(tx *Tx) error {
		forgotten, err := horizonsIn(tx)
		for i := 0; i < len(batch) && err == nil; i++ {
			forgotten.Scrub(batch[i].Log)
			err = errors.Join(keepListings(tx, batch[i].Log, listing), keepLog(tx, batch[i]))
		}
		return err
	})
}

func logKey(log *evidence.Log) string { return log.Agent + "/" + log.Key }

func keepLog(tx *Tx, read Read) error {
	log, key := read.Log, logKey(read.Log)
	known, err := logs.Get(tx, key)
	if err != nil {
		return err
	}
	if known != nil && !known.Cursor.Same(read.From) {
		log = evidence.Reconcile(log, known)
	}
	return logs.Put(tx, key, log)
}

func keepListings(tx *Tx, log *evidence.Log, listing func(evidence.ListingID) *evidence.Listing) error {
	for _, showing := range log.Shown {
		if key, shown := listingKey(log.Agent, showing.Listing), listing(showing.Listing); shown != nil && !listings.Has(tx, key) {
			if err := listings.Put(tx, key, shown); err != nil {
				return err
			}
		}
	}
	return nil
}

// Editions returns the versions seen of each skill, oldest first, by the skill's key.
func (s *Store) Editions() (map[string][]evidence.Edition, error) {
	all := map[string][]evidence.Edition{}
	return all, s.View(func(tx *Tx) error {
		return editions.Each(tx, "", func(key string, seen *[]evidence.Edition) { all[key] = *seen })
	})
}

// KeepEditions replaces the versions of the given skills.
func (s *Store) KeepEditions(changed map[string][]evidence.Edition) error {
	return s.Update(func(tx *Tx) error {
		for key, seen := range changed {
			if err := editions.Put(tx, key, &seen); err != nil {
				return err
			}
		}
		return nil
	})
}
