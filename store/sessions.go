package store

import (
	"bytes"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"example.com/st/evidence"
)

// sessions holds the facts of the agents' logs. A value is a group: a session's logs, with those
// of its subagents and of every session that shares a use with it. A copy is thus stored beside
// its original, and a group can be counted by itself. The key is the agent, a slash and a groupKey.
const sessions table[[]*evidence.Log] = "sessions"

// groupKey is a group's span, a mark, and an id that stays while the other two change.
type groupKey = cbor.ByteString

// needsFullLogs marks the groups that a diagnosis reads, and plain the others.
const needsFullLogs, plain = "e", "p"

// links leads from the hash of each of a log's links to its group.
const links table[groupKey] = "links"

// cursors says how far each log has been read, by the hash of its key. Whatever else a reader
// needs to go on is with the log's facts, which are needed only then.
const cursors table[cursor] = "cursors"

type cursor struct {
	_              struct{} `cbor:",toarray"`
	Size, Modified int64
	Parser         int
	// Group is empty for a log of which all is forgotten.
	Group groupKey
}

// isIndex reports whether a table can be built again from the others, or from the logs.
func isIndex(name string) bool {
	return slices.Contains([]string{string(links), string(cursors), string(spans), string(dayTotals), string(sums)}, name)
}

// Cursors returns the size, time and parser with which each of an agent's logs was last read. They are zero for a new one.
func (s *Store) Cursors(agent string, keys []string) ([]evidence.Cursor, error) {
	found := make([]evidence.Cursor, len(keys))
	return found, s.view(func(tx *transaction) {
		for i, key := range keys {
			known := cursors.value(tx, hashKey(agent, key))
			found[i] = evidence.Cursor{Size: known.Size, Modified: known.Modified, Parser: known.Parser}
		}
	})
}

// Logs returns the facts on record of some of an agent's logs, by key, with the listings that they name.
func (s *Store) Logs(agent string, keys []string) (map[string]*evidence.Log, Listings, error) {
	found, shown := map[string]*evidence.Log{}, Listings{}
	return found, shown, s.view(func(tx *transaction) {
		groups, reader := newGroups(tx, agent), newListingReader(tx, agent, shown)
		for _, key := range keys {
			if log := groups.find(key); log != nil {
				found[key] = log
				reader.readShown(log)
			}
		}
	})
}

// Read is a log as a scan has read it, from the cursor that was on record.
type Read struct {
	Log  *evidence.Log
	From evidence.Cursor
}

// Keep commits logs of one agent, each with the cursor that covers its facts, and the listings
// that they name. What another st has kept or forgotten since they were read stays so.
func (s *Store) Keep(agent string, batch []Read, shown Listings) error {
	return s.update(func(tx *transaction) {
		groups := newGroups(tx, agent)
		groups.addAll(batch)
		groups.save()
		var named []evidence.ListingID
		for _, read := range batch {
			for _, sent := range read.Log.ListingsSent {
				named = append(named, sent.Listing)
			}
		}
		keepListings(tx, agent, named, shown)
	})
}

// repairIndexes builds the indexes again from the groups if they do not agree with them, or if
// asked to, and reports whether it did. A log whose facts are lost then counts as unread.
func (tx *transaction) repairIndexes(always bool) bool {
	stored, broken := storedGroups(tx), always
	for key := range sessions.scan(tx, "", "") {
		broken = broken || !spans.has(tx, spanKey(string(key)))
	}
	for _, known := range cursors.each(tx, "") {
		broken = broken || known.Group != "" && !stored[known.Group]
	}
	if !broken {
		return false
	}
	cursors.deleteFunc(tx, func(_ string, known *cursor) bool { return known.Group != "" })
	links.clear(tx)
	spans.clear(tx)
	dropTotals(tx)
	changeLogs(tx, func(*evidence.Log) bool { return true })
	return true
}

func storedGroups(tx *transaction) map[groupKey]bool {
	stored := map[groupKey]bool{}
	for key := range sessions.scan(tx, "", "") {
		stored[groupKey(key[bytes.IndexByte(key, '/')+1:])] = true
	}
	return stored
}
