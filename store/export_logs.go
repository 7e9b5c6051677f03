package store

import (
	"slices"
	"strings"

	"example.com/st/evidence"
)

// logsPerRecord is small, as the steps of a log take far more room than its other facts.
const logsPerRecord = 32

func (e *exporter) logs() error {
	var page []*evidence.Log
	shown := map[string]*listingReader{}
	return eachPage(e.store, sessions, func(tx *transaction, key string, logs *[]*evidence.Log) {
		agent, _, _ := strings.Cut(key, "/")
		if shown[agent] == nil {
			shown[agent] = newListingReader(tx, agent, Listings{})
		}
		for _, log := range *logs {
			log.Agent, page = agent, append(page, log)
			shown[agent].readShown(log)
		}
	}, func() error {
		defer func() { page, shown = nil, map[string]*listingReader{} }()
		for some := range slices.Chunk(page, logsPerRecord) {
			stepLogs, err := e.Steps(some)
			if err != nil {
				return err
			}
			for _, steps := range stepLogs {
				r, log := e.recordFor(steps.Log.Origin, steps.Log.Agent), *steps.Log
				if steps.Log = nil; steps.Size == 0 && len(steps.Steps) == 0 {
					steps = nil
				}
				r.Logs = append(r.Logs, recordLog{Log: log, Steps: steps})
			}
			for _, r := range e.takePending() {
				listings := r.listingsAtOrigin(shown[r.Agent].into)
				r.transfer(false)
				if err := e.writeLogs(*r, listings); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// listingsAtOrigin gives the listings that the logs name the ids which they have at the origin, and returns them by those.
func (r *record) listingsAtOrigin(stored Listings) Listings {
	named := Listings{}
	for i := range r.Logs {
		log := &r.Logs[i].Log
		for j, sent := range log.ListingsSent {
			if log.Imported() {
				log.ListingsSent[j].Listing = importedListing(r.Origin, sent.Listing)
			}
			named[log.ListingsSent[j].Listing] = stored[sent.Listing]
		}
	}
	return named
}

// writeLogs writes logs with their listings. Of logs that an import would refuse, it leaves out as little as it can.
func (e *exporter) writeLogs(r record, listings Listings) error {
	r.addListings(listings)
	raw, fault := r.encode()
	switch {
	case fault == nil:
		return e.write(&r, raw)
	case len(r.Logs) > 1:
		for half := range slices.Chunk(r.Logs, (len(r.Logs)+1)/2) {
			if err := e.writeLogs(record{Origin: r.Origin, Agent: r.Agent, Logs: half}, listings); err != nil {
				return err
			}
		}
	case r.Logs[0].Steps != nil:
		e.leaveOut(r.Logs[0].Log.Key, "its steps", fault)
		r.Logs[0].Steps = nil
		return e.writeLogs(r, listings)
	default:
		e.leaveOut(r.Logs[0].Log.Key, "the log", fault)
	}
	return nil
}

// addListings gives the record the listings that its logs name, with each entry once.
func (r *record) addListings(listings Listings) {
	r.Listings, r.Entries = map[evidence.ListingID]recordListing{}, nil
	places := map[evidence.Entry]uint32{}
	for i := range r.Logs {
		for _, sent := range r.Logs[i].Log.ListingsSent {
			if _, added := r.Listings[sent.Listing]; added || listings[sent.Listing] == nil {
				continue
			}
			listing := recordListing{Chars: listings[sent.Listing].Chars}
			for _, entry := range listings[sent.Listing].Entries {
				place, known := places[entry]
				if !known {
					place = uint32(len(r.Entries))
					places[entry] = place
					evidence.Transfer{Origin: r.Origin}.Paths(&entry.Path)
					r.Entries = append(r.Entries, entry)
				}
				listing.Entries = append(listing.Entries, place)
			}
			r.Listings[sent.Listing] = listing
		}
	}
}
