package store

import (
	"maps"
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/totals"
)

// Query says what a report needs of an agent's history. It always gets the totals of all of it.
type Query struct {
	Window evidence.Window
	// Since, if set, asks for the logs of every group that has a fact or was written to from then on.
	Since *time.Time
	// FullLogs asks for the logs of every recent group of which evidence.NeedsFullLogs is true.
	FullLogs bool
	// Origin, if set, also asks for the totals of that origin's logs alone, and leaves out the logs of all others.
	// Kept totals give a session that several machines have read to one of them, so this reads every group.
	Origin string
	// Unsaved are logs to count as if they had been kept, and Listings those that they name.
	Unsaved  []Read
	Listings Listings
}

// diagnosedDays is how far back FullLogs reaches, unless the window is longer.
const diagnosedDays = 90

// Archive is the answer to a query.
type Archive struct {
	Totals, OfOrigin *totals.Totals
	// Logs have their threads linked. There may be more than were asked for.
	Logs     []*evidence.Log
	Listings Listings
}

// Archive answers a query about one agent. Its cost follows what is asked for, and not the size of the
// store: only the groups at the edges of the window are counted from their facts, and all others from totals.
func (s *Store) Archive(agent string, query Query) (Archive, error) {
	r := &archiveReader{agent: agent, query: query}
	r.Totals, r.OfOrigin, r.Listings = &totals.Totals{}, &totals.Totals{}, Listings{}
	if err := s.view(r.read); err != nil {
		return Archive{}, err
	}
	r.totals.save(s)
	return r.Archive, nil
}

type archiveReader struct {
	Archive
	agent  string
	query  Query
	totals *totalsReader
}

func (r *archiveReader) read(tx *transaction) {
	window, prefix := r.query.Window, r.agent+"/"
	start, now := dayOf(window.Start()), dayOf(window.Now)

	unsaved, replaced := newGroups(tx, r.agent), map[string]bool{}
	unsaved.addAll(r.query.Unsaved)
	for _, g := range unsaved.changed() {
		for _, key := range g.stored {
			replaced[unsaved.fullKey(key)], replaced[spanKey(unsaved.fullKey(key))] = true, true
		}
	}

	var earlier, recent []spanRevision
	var counted, listed [][]byte
	for key, rev := range spans.each(tx, prefix) {
		days := parseSpan(key[len(prefix):])
		if window.Past && days.first > now {
			continue
		}
		onEdge := days.first <= start && start <= days.last || window.Past && days.last >= now || replaced[key]
		switch {
		case onEdge:
		case days.last < start:
			earlier = append(earlier, spanRevision{key, *rev, days})
		default:
			recent = append(recent, spanRevision{key, *rev, days})
		}
		switch {
		case onEdge:
			counted = appendGroups(counted, tx, key, replaced)
		case r.query.Since != nil && max(days.last, days.written) >= dayOf(*r.query.Since):
			listed = appendGroups(listed, tx, key, nil)
		case r.query.FullLogs && days.last >= min(start, now-min(now, diagnosedDays)):
			listed = appendGroups(listed, tx, key+needsFullLogs, nil)
		}
	}

	groups := decodeGroups(r.agent, slices.Concat(counted, listed))
	edge := slices.Clip(groups[:len(counted)])
	for _, g := range unsaved.changed() {
		evidence.LinkThreads(g.logs)
		edge, groups = append(edge, g.logs), append(groups, g.logs)
	}
	for _, logs := range edge {
		r.Totals.AddGroup(logs, window)
	}
	r.totals = newTotalsReader(tx, r.agent)
	r.Totals.Add(r.totals.sum("earlier", earlier), false)
	r.Totals.Add(r.totals.sum("recent", recent), true)

	maps.Copy(r.Listings, r.query.Listings)
	shown := newListingReader(tx, r.agent, r.Listings)
	shown.read(r.Totals.ListingIDs()...)
	if r.query.Since != nil || r.query.FullLogs {
		r.Logs = slices.Concat(groups...)
	}
	if r.query.Origin != "" {
		r.countOrigin(tx, unsaved, replaced)
		shown.read(r.OfOrigin.ListingIDs()...)
		r.Logs = slices.DeleteFunc(r.Logs, r.ofOtherOrigin)
	}
	for _, log := range r.Logs {
		shown.readShown(log)
	}
}

func (r *archiveReader) ofOtherOrigin(log *evidence.Log) bool { return log.Origin != r.query.Origin }

func (r *archiveReader) countOrigin(tx *transaction, unsaved *groups, replaced map[string]bool) {
	count := func(logs []*evidence.Log) {
		r.OfOrigin.AddGroup(slices.DeleteFunc(slices.Clone(logs), r.ofOtherOrigin), r.query.Window)
	}
	for raws := range slices.Chunk(appendGroups(nil, tx, r.agent+"/", replaced), pageValues) {
		for _, logs := range decodeGroups(r.agent, raws) {
			count(logs)
		}
	}
	for _, g := range unsaved.changed() {
		count(g.logs)
	}
}

// appendGroups adds the encoded groups whose keys start with prefix.
func appendGroups(raws [][]byte, tx *transaction, prefix string, except map[string]bool) [][]byte {
	for key, raw := range sessions.scan(tx, prefix, prefix) {
		if !except[string(key)] {
			raws = append(raws, raw)
		}
	}
	return raws
}

// decodeGroups decodes groups, and links their threads. Only the goroutine of a transaction survives a
// fault in a damaged file, so the others may read only values whose checksums that one has verified.
func decodeGroups(agent string, raws [][]byte) [][]*evidence.Log {
	groups := make([][]*evidence.Log, len(raws))
	parallel.For(len(raws), func(i int) {
		groups[i] = decodeGroup(agent, raws[i])
		evidence.LinkThreads(groups[i])
	})
	return groups
}
