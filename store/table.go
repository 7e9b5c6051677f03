package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/fxamacker/cbor/v2"
	"go.etcd.io/bbolt"
)

// table is a bucket of values of one type, stored as CBOR under string keys. A table
// exists only if forgetting.rules says how it is forgotten.
//
// A damaged value reads as missing, and the store then looks for all such values: see inspect.
type table[T any] string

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

func (t table[T]) bucket(tx *transaction) *bbolt.Bucket {
	if tx.bolt == nil {
		return nil
	}
	return tx.bolt.Bucket([]byte(t))
}

// sumSize is the length of the checksum that ends each value. bbolt has none, and a
// flipped bit often decodes as another count.
const sumSize = 4

func checksum(key, raw []byte) uint32 { return uint32(xxhash.Sum64(key) ^ xxhash.Sum64(raw)) }

// verified returns a stored value without its checksum, or nil if it is damaged.
func verified(key, stored []byte) []byte {
	end := len(stored) - sumSize
	if end > 0 && len(key) > 0 && len(key) <= bbolt.MaxKeySize {
		// The ends are read first: a fault can be recovered from here, but not in the hash's assembly.
		runtime.KeepAlive([...]byte{key[0], key[len(key)-1], stored[0], stored[end]})
		if binary.BigEndian.Uint32(stored[end:]) == checksum(key, stored[:end]) {
			return stored[:end]
		}
	}
	return nil
}

// verified is the function of that name, and notes any damage.
func (t table[T]) verified(tx *transaction, key, stored []byte) []byte {
	raw := verified(key, stored)
	if raw == nil {
		tx.store.noteDamage(string(t), string(key))
	}
	return raw
}

// decode returns nil for no bytes. Bytes that passed their checksum and do not decode were not written by st.
func (t table[T]) decode(raw []byte) *T {
	value := new(T)
	if raw == nil || decoding().Unmarshal(raw, value) != nil {
		return nil
	}
	return value
}

// raw returns the encoded value under key, or nil. It is valid until the transaction ends.
func (t table[T]) raw(tx *transaction, key string) []byte {
	if bucket := t.bucket(tx); bucket != nil {
		if stored := bucket.Get([]byte(key)); stored != nil {
			return t.verified(tx, []byte(key), stored)
		}
	}
	return nil
}

// get returns the value under key, or nil.
func (t table[T]) get(tx *transaction, key string) *T { return t.decode(t.raw(tx, key)) }

// value returns the value under key, or the zero value.
func (t table[T]) value(tx *transaction, key string) (value T) {
	if found := t.get(tx, key); found != nil {
		return *found
	}
	return value
}

func (t table[T]) has(tx *transaction, key string) bool { return t.raw(tx, key) != nil }

// put stores value under key, or for nil removes the key. An error fails the transaction.
func (t table[T]) put(tx *transaction, key string, value *T) {
	if value == nil {
		t.putRaw(tx, key, nil)
		return
	}
	t.putRaw(tx, key, encoded(tx, value))
}

func encoded(tx *transaction, value any) []byte {
	raw, err := encoding().Marshal(value)
	tx.fail(err)
	return raw
}

// putRaw is put for a value that is encoded already.
func (t table[T]) putRaw(tx *transaction, key string, raw []byte) {
	switch bucket := t.bucket(tx); {
	case bucket == nil:
		tx.fail(fmt.Errorf("there is no table %s: it needs a rule for forgetting it", string(t)))
	case raw == nil:
		tx.fail(bucket.Delete([]byte(key)))
	default:
		// Most keys are hashes, which come in no order. Splitting pages fuller than this makes the file larger.
		bucket.FillPercent = 0.6
		tx.fail(bucket.Put([]byte(key), binary.BigEndian.AppendUint32(raw, checksum([]byte(key), raw))))
	}
}

// putAll puts each value. bbolt splits pages only at the commit, so keys out of order would take quadratic time.
func (t table[T]) putAll(tx *transaction, values map[string]*T) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		t.put(tx, key, values[key])
	}
}

// each gives the values whose keys start with prefix, in key order. The loop must not change the table.
func (t table[T]) each(tx *transaction, prefix string) iter.Seq2[string, *T] {
	return t.from(tx, prefix, prefix)
}

// from is each for the keys from first on.
func (t table[T]) from(tx *transaction, first, prefix string) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		for key, raw := range t.scan(tx, first, prefix) {
			if value := t.decode(raw); value != nil && !yield(string(key), value) {
				return
			}
		}
	}
}

// scan gives the keys from first on that start with prefix, with their encoded values.
func (t table[T]) scan(tx *transaction, first, prefix string) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, raw []byte) bool) {
		bucket := t.bucket(tx)
		if bucket == nil {
			return
		}
		cursor, start := bucket.Cursor(), []byte(prefix)
		for key, stored := cursor.Seek([]byte(first)); key != nil && bytes.HasPrefix(key, start); key, stored = cursor.Next() {
			if raw := t.verified(tx, key, stored); raw != nil && !yield(key, raw) {
				return
			}
		}
	}
}

// update lets change alter each value. It stores those for which that returns changed, and removes those that it does not keep.
func (t table[T]) update(tx *transaction, change func(key string, value *T) (keep, changed bool)) {
	changes := map[string]*T{}
	for key, value := range t.each(tx, "") {
		if keep, changed := change(key, value); !keep {
			changes[key] = nil
		} else if changed {
			changes[key] = value
		}
	}
	t.putAll(tx, changes)
}

// deleteFunc removes the values for which doomed returns true.
func (t table[T]) deleteFunc(tx *transaction, doomed func(key string, value *T) bool) {
	t.update(tx, func(key string, value *T) (keep, changed bool) { return !doomed(key, value), false })
}

// clear removes every value.
func (t table[T]) clear(tx *transaction) {
	tx.fail(tx.bolt.DeleteBucket([]byte(t)))
	_, err := tx.bolt.CreateBucket([]byte(t))
	tx.fail(err)
}

// values returns all of a table by key, in one query.
func (t table[T]) values(s *Store) (map[string]T, error) {
	all := map[string]T{}
	return all, s.view(func(tx *transaction) {
		for key, value := range t.each(tx, "") {
			all[key] = *value
		}
	})
}

// read returns one value, or nil, in one query.
func (t table[T]) read(s *Store, key string) (value *T, err error) {
	err = s.view(func(tx *transaction) { value = t.get(tx, key) })
	return value, err
}

// hashKey is a short key for a long name. The keys of a million names collide with a chance of one in 36 million.
func hashKey(agent, name string) string {
	return string(binary.BigEndian.AppendUint64(nil, xxhash.Sum64String(agent+"\x00"+name)))
}
