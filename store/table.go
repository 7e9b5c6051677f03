package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/fxamacker/cbor/v2"
	"go.etcd.io/bbolt"
	"golang.org/x/sync/errgroup"
)

// Table is a bucket of values of one type, stored as CBOR under string keys.
type Table[T any] string

var encoding = sync.OnceValue(func() cbor.EncMode {
	return must(cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode())
})

// Paths and names need not be UTF-8, and a list is as long as its log.
var decoding = sync.OnceValue(func() cbor.DecMode {
	return must(cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32}.DecMode())
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (t Table[T]) bucket(tx *Tx) *bbolt.Bucket {
	if tx.tx == nil {
		return nil
	}
	return tx.tx.Bucket([]byte(t))
}

// sumSize is the length of the checksum that ends each value. bbolt has none, and a
// flipped bit often decodes as another count.
const sumSize = 4

func checksum(key, raw []byte) uint32 { return uint32(xxhash.Sum64(key) ^ xxhash.Sum64(raw)) }

// unseal returns a stored value without its checksum.
func unseal(table string, key, sealed []byte) ([]byte, error) {
	end := len(sealed) - sumSize
	if end >= 0 && len(key) > 0 && len(key) <= bbolt.MaxKeySize {
		// The ends are read first: a fault can be recovered from here, but not in the hash's assembly.
		runtime.KeepAlive([...]byte{key[0], key[len(key)-1], sealed[0], sealed[end]})
		if binary.BigEndian.Uint32(sealed[end:]) == checksum(key, sealed[:end]) {
			return sealed[:end], nil
		}
	}
	return nil, fmt.Errorf("%w (a value in %s fails its checksum)", ErrDamaged, table)
}

func (t Table[T]) open(key, sealed []byte) (*T, error) {
	raw, err := unseal(string(t), key, sealed)
	if err != nil {
		return nil, err
	}
	return t.decode(key, raw)
}

func (t Table[T]) decode(key, raw []byte) (*T, error) {
	value := new(T)
	if err := decoding().Unmarshal(raw, value); err != nil {
		return nil, fmt.Errorf("%w (%s %q: %w)", ErrDamaged, string(t), key, err)
	}
	return value, nil
}

// Get returns the value under key, or nil.
func (t Table[T]) Get(tx *Tx, key string) (value *T, err error) {
	if bucket := t.bucket(tx); bucket != nil {
		if raw := bucket.Get([]byte(key)); raw != nil {
			value, err = t.open([]byte(key), raw)
		}
	}
	return value, err
}

// Has reports whether there is a value under key.
func (t Table[T]) Has(tx *Tx, key string) bool {
	bucket := t.bucket(tx)
	return bucket != nil && bucket.Get([]byte(key)) != nil
}

// DeleteFunc removes the values for which doomed returns true.
func (t Table[T]) DeleteFunc(tx *Tx, doomed func(key string, value *T) bool) error {
	var keys []string
	err := t.Each(tx, "", func(key string, value *T) {
		if doomed(key, value) {
			keys = append(keys, key)
		}
	})
	for _, key := range keys {
		if err == nil {
			err = t.Delete(tx, key)
		}
	}
	return err
}

// Put stores value under key.
func (t Table[T]) Put(tx *Tx, key string, value *T) error {
	raw, err := encoding().Marshal(value)
	if err != nil {
		return err
	}
	bucket, err := tx.tx.CreateBucketIfNotExists([]byte(t))
	if err != nil {
		return err
	}
	// Values are mostly written once, so pages need little room to grow.
	bucket.FillPercent = 0.9
	return bucket.Put([]byte(key), binary.BigEndian.AppendUint32(raw, checksum([]byte(key), raw)))
}

// Delete removes the value under key, if any.
func (t Table[T]) Delete(tx *Tx, key string) error {
	if bucket := t.bucket(tx); bucket != nil {
		return bucket.Delete([]byte(key))
	}
	return nil
}

// Each visits the values whose keys start with prefix, in key order. The visitor must not change the table.
func (t Table[T]) Each(tx *Tx, prefix string, visit func(key string, value *T)) error {
	return t.from(tx, prefix, prefix, visit)
}

// from is Each for the keys from first on.
func (t Table[T]) from(tx *Tx, first, prefix string, visit func(key string, value *T)) error {
	for key, sealed := range t.scan(tx, first, prefix) {
		value, err := t.open(key, sealed)
		if err != nil {
			return err
		}
		visit(string(key), value)
	}
	return nil
}

// all returns the values whose keys start with prefix, by the rest of the key. It decodes on every processor.
func (t Table[T]) all(tx *Tx, prefix string) (map[string]*T, error) {
	type entry struct {
		key, raw []byte
		value    *T
	}
	var entries []entry
	// Only this goroutine survives a fault in a damaged file, so it reads each byte first.
	for key, sealed := range t.scan(tx, prefix, prefix) {
		raw, err := unseal(string(t), key, sealed)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{key: key, raw: raw})
	}
	var group errgroup.Group
	for part := range slices.Chunk(entries, 1+len(entries)/(4*runtime.GOMAXPROCS(0))) {
		group.Go(func() (err error) {
			for i := 0; i < len(part) && err == nil; i++ {
				part[i].value, err = t.decode(part[i].key, part[i].raw)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	values := make(map[string]*T, len(entries))
	for _, e := range entries {
		values[string(e.key[len(prefix):])] = e.value
	}
	return values, nil
}

// scan gives the keys from first on that start with prefix, with their sealed values.
func (t Table[T]) scan(tx *Tx, first, prefix string) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, sealed []byte) bool) {
		bucket := t.bucket(tx)
		if bucket == nil {
			return
		}
		cursor, start := bucket.Cursor(), []byte(prefix)
		key, sealed := cursor.Seek([]byte(first))
		for key != nil && bytes.HasPrefix(key, start) && yield(key, sealed) {
			key, sealed = cursor.Next()
		}
	}
}
