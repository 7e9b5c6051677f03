package store

import (
	"maps"
	"slices"
	"strconv"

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
	archive := Archive{Logs: map[string]*evidence.Log{}, Listings: map[evidence.ListingID]*evidence.Listing{}}
	prefix := agent + "/"
	err := s.View(func(tx *Tx) (err error) {
		if archive.Horizons, err = horizonsIn(tx); err != nil {
			return err
		}
		err = logs.Each(tx, prefix, func(key string, log *evidence.Log) {
			log.Agent, log.Key = agent, key[len(prefix):]
			archive.Logs[log.Key] = log
		})
		if err != nil {
			return err
		}
		return listings.Each(tx, prefix, func(key string, listing *evidence.Listing) {
			id, _ := strconv.ParseUint(key[len(prefix):], 16, 64)
			archive.Listings[evidence.ListingID(id)] = listing
		})
	})
	return archive, err
}

// Keep commits logs, each with the cursor that covers its facts, and the listings that they name.
func (s *Store) Keep(agent string, batch Archive) error {
	return s.Update(func(tx *Tx) error {
		for id, listing := range batch.Listings {
			if err := listings.Put(tx, listingKey(agent, id), listing); err != nil {
				return err
			}
		}
		// bbolt splits pages only at the commit, so keys out of order take quadratic time.
		for _, key := range slices.Sorted(maps.Keys(batch.Logs)) {
			if err := logs.Put(tx, agent+"/"+key, batch.Logs[key]); err != nil {
				return err
			}
		}
		return nil
	})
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
