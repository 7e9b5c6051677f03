package store

import (
	"os"
	"path/filepath"
	"time"
)

// Stop is the end of an agent's turn, which asks for a scan of that session's logs.
type Stop struct {
	Agent string `cbor:"1,keyasint"`
	// Session and Log, which is the log's key, are empty where the hook does not name them.
	Session string `cbor:"2,keyasint,omitempty"`
	Log     string `cbor:"3,keyasint,omitempty"`
}

const stopSpool spool[Stop] = "spool/stops"

// NoteStop notes the end of a turn without opening the archive.
func (s *Store) NoteStop(stop Stop) error { return stopSpool.add(s, stop) }

// TakeStops returns the stops that were noted, and removes them. If they are lost, the next full scan makes up for it.
func (s *Store) TakeStops() (stops []Stop) {
	_ = stopSpool.seal(s) // those that stay are taken next time
	for _, batch := range stopSpool.batches(s) {
		path := filepath.Join(filepath.Dir(stopSpool.path(s)), batch)
		noted, _ := readSpool[Stop](path)
		stops = append(stops, noted...)
		_ = os.Remove(path)
	}
	return stops
}

// fullScanDue has one value, under the table's own name.
const fullScanDue table[time.Time] = "mining-due"

// FullScanDue returns the time before which a hook's scan is to read only the logs that hooks name.
func (s *Store) FullScanDue() (due time.Time) {
	_ = s.view(func(tx *transaction) { due = fullScanDue.value(tx, string(fullScanDue)) }) // an unreadable store stops the scan too
	return due
}

// PutOffFullScan sets that time.
func (s *Store) PutOffFullScan(until time.Time) error {
	return s.update(func(tx *transaction) { fullScanDue.put(tx, string(fullScanDue), &until) })
}
