package store

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"
	"golang.org/x/sys/unix"

	"example.com/st/evidence"
)

// damaged holds the values that failed their checksums, as they were, by table and key.
const damaged table[[]byte] = "damaged"

// An inspection reads the whole file, so it is not repeated while the file is as st left it.
// The stamp says how that was. It also has the week, as a disk can damage a file without a sign.
func stampOf(file *os.File) []byte {
	const week = 7 * 24 * 60 * 60
	var stat unix.Stat_t
	_ = unix.Fstat(int(file.Fd()), &stat) // the file is open
	return fmt.Appendf(nil, "%20d %20d %20d %8d\n", stat.Ino, stat.Size, stat.Ctim.Nano(), time.Now().Unix()/week)
}

func (s *Store) stampPath() string { return s.Path() + ".inspected" }

func (s *Store) inspected(file *os.File) bool {
	stamp := stampOf(file)
	if held := s.stamp.Load(); held != nil && bytes.Equal(*held, stamp) {
		return true
	}
	noted, _ := os.ReadFile(s.stampPath()) // with no stamp, the file is inspected
	return bytes.Equal(noted, stamp)
}

func (s *Store) noteInspected(file *os.File) {
	stamp := stampOf(file)
	s.stamp.Store(&stamp)
	// Stamps have one length, and writing over the last one needs no room on the disk.
	if noted, err := os.OpenFile(s.stampPath(), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = noted.Write(stamp) // at worst the next st inspects the file again
		_ = noted.Close()
	}
}

func (s *Store) forgetInspection() {
	s.stamp.Store(nil)
	_ = os.Remove(s.stampPath())
}

// inspect refuses a file whose structure is damaged, and leaves it as it is. In any other it
// sets aside the damaged values, and then migrates it if its format is older.
func (s *Store) inspect(always bool) error {
	return s.open(false, func(tx *transaction, file *os.File) {
		format, err := formatOf(tx.bolt)
		if err == nil && format == Format && !always && s.inspected(file) {
			err = errRollBack // another st was quicker
		}
		if err == nil {
			err = checkPages(tx.bolt)
		}
		if err == nil && format == Format && slices.ContainsFunc(tableNames(), func(name string) bool { return tx.bolt.Bucket([]byte(name)) == nil }) {
			err = fmt.Errorf("%w (a table is missing)", ErrDamaged)
		}
		if tx.fail(err); err != nil {
			return
		}
		if format < Format {
			tx.createTables()
			tx.setAsideDamage()
			tx.migrate()
		} else if found := tx.setAsideDamage(); !tx.repairIndexes(found) && !found && !always {
			s.noteInspected(file)
			tx.fail(errRollBack)
		}
	})
}

// setAsideDamage moves the damaged values out of their tables, and reports whether there were any.
func (tx *transaction) setAsideDamage() bool {
	var names []table[[]byte]
	tx.fail(tx.bolt.ForEach(func(name []byte, _ *bbolt.Bucket) error {
		if string(name) != metaBucket {
			names = append(names, table[[]byte](name))
		}
		return nil
	}))
	found := map[string]*[]byte{}
	for _, t := range names {
		had := len(found)
		tx.fail(t.bucket(tx).ForEach(func(key, stored []byte) error {
			if verified(key, stored) == nil {
				found[string(t)+"/"+string(key)] = new(bytes.Clone(stored))
				tx.store.describeDamage(string(t), string(key))
			}
			return nil
		}))
		if len(found) == had {
			continue
		}
		// A damaged key is out of order, and could hide others from a search, so the table is written anew.
		var keys, raws [][]byte
		tx.fail(t.bucket(tx).ForEach(func(key, stored []byte) error {
			if raw := verified(key, stored); raw != nil {
				keys, raws = append(keys, bytes.Clone(key)), append(raws, bytes.Clone(raw))
			}
			return nil
		}))
		t.clear(tx)
		for i := range keys {
			t.putRaw(tx, string(keys[i]), raws[i])
		}
	}
	anyFound := len(found) > 0
	maps.DeleteFunc(found, func(key string, _ *[]byte) bool { return isIndex(key[:strings.IndexByte(key, '/')]) })
	damaged.putAll(tx, found)
	return anyFound
}

// noteDamage records that a query met a damaged value, so that the file is inspected when it is next opened.
func (s *Store) noteDamage(name, key string) {
	s.met.Add(1)
	s.describeDamage(name, key)
}

// DamageMet counts the damaged values that queries have met. An answer that met one is better asked for again.
func (s *Store) DamageMet() int64 { return s.met.Load() }

func (s *Store) describeDamage(name, key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if what := describeValue(name, key); !isIndex(name) && !slices.Contains(s.damage, what) {
		s.damage = append(s.damage, what)
	}
}

func describeValue(name, key string) string {
	if agent, rest, _ := strings.Cut(key, "/"); name == string(sessions) && len(rest) >= spanSize {
		return fmt.Sprintf("a session of %s from %s", agent, parseSpan(rest).first.start().Format(time.DateOnly))
	}
	return fmt.Sprintf("the value %q in %s", key, name)
}

// Problems names the damaged values that this st has met. An index is not named, as it is built again.
func (s *Store) Problems() (problems []evidence.Problem) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, what := range s.damage {
		problems = append(problems, evidence.Problem{Path: s.Path(), Message: what + " is damaged, and is left out unless a log still has it"})
	}
	return problems
}

// Verify checks that the store can be written and that its pages are sound. It returns the
// file's size, and describes the damaged values that have been set aside, now or earlier.
func (s *Store) Verify() (size int64, setAside []string, err error) {
	if err := s.update(func(tx *transaction) { tx.fail(errRollBack) }); err != nil {
		return 0, nil, err
	}
	if err := s.inspect(true); err != nil {
		return 0, nil, s.explain(err)
	}
	// The inspection has visited every value: a fault could not be recovered from in the checker's goroutine.
	err = s.view(func(tx *transaction) {
		for err := range tx.bolt.Check() {
			tx.fail(fmt.Errorf("%w (%w)", ErrDamaged, err))
		}
		for key := range damaged.each(tx, "") {
			name, key, _ := strings.Cut(key, "/")
			setAside = append(setAside, describeValue(name, key))
		}
	})
	if err != nil {
		return 0, nil, err
	}
	info, err := os.Stat(s.Path())
	if err != nil {
		return 0, nil, err
	}
	return info.Size(), setAside, nil
}
