package store

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/forget"
)

// importedLogs are the logs of one agent that a commit adds.
type importedLogs struct {
	*groups
	// added has the newest state of each log, by key: the groups find only those that were saved.
	added    map[string]*evidence.Log
	steps    map[string]*evidence.StepLog
	listings Listings
}

func newImportedLogs(tx *transaction, agent string) *importedLogs {
	return &importedLogs{groups: newGroups(tx, agent), added: map[string]*evidence.Log{}, steps: map[string]*evidence.StepLog{}, listings: Listings{}}
}

func (m *importer) addLogs(r *record, into *importedLogs) {
	for i := range r.Logs {
		log, steps := &r.Logs[i].Log, r.Logs[i].Steps
		if log.Agent = r.Agent; log.Forgotten() {
			continue
		}
		own := m.stored.ForImported(log, m.Home)
		for _, rule := range own {
			if !slices.ContainsFunc(m.derived, func(known forget.Rule) bool { return known.Folder == rule.Folder && known.Before.Equal(rule.Before) }) {
				m.derived = append(m.derived, rule)
			}
		}
		if append(own, m.stored...).Scrub(log) {
			if m.result.Forgotten.Logs++; log.Forgotten() {
				continue
			} else if steps != nil {
				steps.DropBefore(log.Started)
			}
		}
		into.addListings(r, log)
		if grown, stepped := into.merge(log), into.mergeSteps(log, steps); grown || stepped {
			m.result.Added.Logs++
		}
	}
}

// addListings takes the listings that a log names from its record. They have no parser, and so never replace one that is stored.
func (l *importedLogs) addListings(r *record, log *evidence.Log) {
	for i, sent := range log.ListingsSent {
		id := importedListing(r.Origin, sent.Listing)
		log.ListingsSent[i].Listing = id
		if listing, given := r.Listings[sent.Listing]; given && l.listings[id] == nil && !listings.has(l.tx, listingKey(l.agent, id)) {
			l.listings[id] = &evidence.Listing{Chars: listing.Chars, Entries: make([]evidence.Entry, len(listing.Entries))}
			for j, place := range listing.Entries {
				l.listings[id].Entries[j] = r.Entries[place]
			}
		}
	}
}

// merge joins a log with what is on record of it, and reports whether that has changed.
func (l *importedLogs) merge(log *evidence.Log) bool {
	if known := cmp.Or(l.added[log.Key], l.find(log.Key)); known != nil {
		if log = joinReadings(known, log); bytes.Equal(encoded(l.tx, log), encoded(l.tx, known)) {
			return false
		}
	}
	l.added[log.Key] = log
	return true
}

// joinReadings joins two states of a log, whichever came first. As in a scan, a better parser overrules the other on what both have read.
func joinReadings(a, b *evidence.Log) *evidence.Log {
	if a.Cursor.Parser < b.Cursor.Parser || a.Cursor.Parser == b.Cursor.Parser && a.Cursor.Scrubbed && !b.Cursor.Scrubbed {
		a, b = b, a
	}
	if a.Cursor.Parser > b.Cursor.Parser && a.Cursor.Size >= b.Cursor.Size && !a.Cursor.Scrubbed {
		return a
	}
	return evidence.MergeLogs(a, b)
}

// mergeSteps is merge for a log's steps, which may be nil.
func (l *importedLogs) mergeSteps(log *evidence.Log, steps *evidence.StepLog) bool {
	if steps == nil {
		return false
	}
	if known := cmp.Or(l.steps[logKey(log)], stepLogs.get(l.tx, logKey(log))); known != nil {
		later, earlier := *known, steps
		if cmp.Or(cmp.Compare(steps.Modified, known.Modified), cmp.Compare(steps.Size, known.Size), cmp.Compare(steps.Parser, known.Parser),
			cmp.Compare(len(steps.Steps), len(known.Steps))) > 0 {
			later, earlier = *steps, known
		}
		later.KeepMissing(earlier)
		if steps = &later; bytes.Equal(encoded(l.tx, steps), encoded(l.tx, known)) {
			return false
		}
	}
	l.steps[logKey(log)] = steps
	return true
}

func (l *importedLogs) save() {
	for _, key := range slices.Sorted(maps.Keys(l.added)) {
		read := Read{Log: l.added[key]}
		if known := l.find(key); known != nil {
			read.From = known.Cursor
		}
		l.add(read)
	}
	l.groups.save()
	stepLogs.putAll(l.tx, l.steps)
	keepListings(l.tx, l.agent, slices.Collect(maps.Keys(l.listings)), l.listings)
}
