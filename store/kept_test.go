package store

import (
	"fmt"
	"os"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"
	"go.etcd.io/bbolt"
)

// strictly decodes a value of the table, and fails on a field that its type no longer has.
func (t Table[T]) strictly(key, sealed []byte) error {
	raw, err := unseal(string(t), key, sealed)
	if err != nil {
		return err
	}
	return must(cbor.DecOptions{ExtraReturnErrors: cbor.ExtraDecErrorUnknownField}.DecMode()).Unmarshal(raw, new(T))
}

func TestNothingInAKeptStoreIsLeftUnread(t *testing.T) {
	type table interface {
		strictly(key, sealed []byte) error
	}
	tables := map[string]table{}
	for _, known := range []table{
		logs, listings, editions, trails, jobs, jobRuns, reports, reportFiles, displaced, drained, runs, recordings, snapshots, contents,
		horizons, memorySnapshots, memoryLines, memoryShifts, tests, discounts, editNotes, sharedLinks, sightings, patternMarks, miningDue,
	} {
		tables[fmt.Sprint(known)] = known
	}
	unpacker := must(zstd.NewReader(nil))
	defer unpacker.Close()
	for format := 1; format <= Format; format++ {
		s := &Store{Dir: t.TempDir()}
		raw := must(unpacker.DecodeAll(must(os.ReadFile(fmt.Sprintf("testdata/format-%d.db.zst", format))), nil))
		if err := os.WriteFile(s.Path(), raw, 0o600); err != nil {
			t.Fatal(err)
		}
		filled := map[string]bool{}
		err := s.View(func(tx *Tx) error {
			return tx.tx.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
				return bucket.ForEach(func(key, sealed []byte) error {
					if known := tables[string(name)]; known != nil {
						filled[string(name)] = true
						return known.strictly(key, sealed)
					} else if string(name) != metaBucket {
						return fmt.Errorf("no table reads %s", name)
					}
					return nil
				})
			})
		})
		if err != nil {
			t.Errorf("format %d: %v", format, err)
		}
		for name := range tables {
			if format == Format && !filled[name] {
				t.Errorf("the kept store has nothing in %s", name)
			}
		}
	}
}
