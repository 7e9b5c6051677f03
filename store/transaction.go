package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"strconv"
	"syscall"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// transaction is the open store. One that does not exist yet reads as empty.
type transaction struct {
	store *Store
	bolt  *bbolt.Tx
	// err is the first error, after which nothing is committed.
	err error
}

func (tx *transaction) fail(err error) { tx.err = cmp.Or(tx.err, err) }

// errRollBack leaves the open file as it was, and is no failure.
var errRollBack = errors.New("rolled back")

// view runs a query. Do nothing slow inside it: writers wait.
func (s *Store) view(query func(*transaction)) error {
	if _, err := os.Stat(s.Path()); errors.Is(err, fs.ErrNotExist) {
		query(&transaction{store: s})
		return nil
	}
	return s.transact(true, query)
}

// update commits a batch whole or not at all. Do nothing slow inside it: everyone waits.
func (s *Store) update(batch func(*transaction)) error {
	if err := s.create(); err != nil {
		return s.explain(err)
	}
	return s.transact(false, batch)
}

// rewrite is update for a batch that removes data for good. The free pages of the file would
// still hold that, so a copy of the result takes the file's place, in one step. Whoever
// waits for the lock then opens the new file.
func (s *Store) rewrite(batch func(*transaction)) error {
	return s.update(func(tx *transaction) {
		batch(tx)
		tx.replaceFile()
	})
}

func (tx *transaction) replaceFile() {
	if tx.err != nil {
		return
	}
	s := tx.store
	draft := s.Path() + ".copy"
	_ = os.Remove(draft) // left by a killed st
	fresh, err := bbolt.Open(draft, 0o600, &bbolt.Options{NoSync: true})
	if err != nil {
		tx.fail(err)
		return
	}
	fresh.AllocSize = growth
	err = tx.bolt.ForEach(func(name []byte, from *bbolt.Bucket) error {
		return fresh.Update(func(copying *bbolt.Tx) error {
			to, err := copying.CreateBucket(name)
			if err != nil {
				return err
			}
			to.FillPercent = 1
			return from.ForEach(to.Put)
		})
	})
	if err = errors.Join(err, fresh.Sync(), fresh.Close()); err == nil {
		err = os.Rename(draft, s.Path())
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	tx.fail(cmp.Or(err, errRollBack))
}

// create makes the file under another name and links it into place, so that no
// reader and no crash ever meets a half-made store.
func (s *Store) create() error {
	if _, err := os.Stat(s.Path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(s.Dir, fileName+".new*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	db, err := bbolt.Open(draft.Name(), 0o600, &bbolt.Options{NoSync: true, OpenFile: func(string, int, os.FileMode) (*os.File, error) { return draft, nil }})
	if err != nil {
		return err
	}
	err = db.Update(func(bolt *bbolt.Tx) error {
		tx := &transaction{store: s, bolt: bolt}
		tx.createTables()
		return tx.err
	})
	if err := errors.Join(err, db.Sync(), db.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), s.Path()); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

const metaBucket, formatKey = "meta", "format"

// createTables gives the file this format's number and tables, and the installation its id.
func (tx *transaction) createTables() {
	for _, name := range append(tableNames(), metaBucket) {
		_, err := tx.bolt.CreateBucketIfNotExists([]byte(name))
		tx.fail(err)
	}
	if tx.err == nil {
		tx.fail(tx.bolt.Bucket([]byte(metaBucket)).Put([]byte(formatKey), []byte(strconv.Itoa(Format))))
		originIn(tx)
	}
}

// formatOf returns the file's format. It is 0 for a file that the first format made and never wrote to.
func formatOf(bolt *bbolt.Tx) (int, error) {
	meta := bolt.Bucket([]byte(metaBucket))
	if meta == nil {
		if first, _ := bolt.Cursor().First(); first != nil {
			return 0, fmt.Errorf("%w (it is not an st store)", ErrDamaged)
		}
		return 0, nil
	}
	format, err := strconv.Atoi(string(meta.Get([]byte(formatKey))))
	if err != nil {
		return 0, fmt.Errorf("%w (it has no format version)", ErrDamaged)
	} else if format > Format {
		return 0, fmt.Errorf("%w (format %d; this one reads up to %d)", ErrNewer, format, Format)
	}
	return format, nil
}

// errUninspected ends a transaction on a file that has to be inspected first.
var errUninspected = errors.New("it keeps changing in a way that st did not cause")

// transact runs do on a file of this format that is known to be sound, and makes it so if need be.
func (s *Store) transact(readOnly bool, do func(*transaction)) (err error) {
	// A migration replaces the file, and the new one is inspected in its turn.
	const attempts = 4
	var unfit error
	for range attempts {
		err = s.open(readOnly, func(tx *transaction, file *os.File) {
			format, err := formatOf(tx.bolt)
			switch {
			case err != nil:
				tx.fail(err)
			case format == Format && (s.inspected(file) || readOnly && s.unwritable.Load()):
				do(tx)
			default:
				tx.fail(cmp.Or(unfit, errUninspected))
			}
		})
		if !errors.Is(err, errUninspected) {
			break
		}
		unfit = s.inspect(false)
		if errors.Is(unfit, ErrDamaged) {
			return s.explain(unfit)
		} else if unfit != nil {
			s.unwritable.Store(true)
		}
	}
	return s.explain(err)
}

// growth is how much the file grows at a time.
const growth = 256 << 10

// open runs do in a transaction on the file as it is.
func (s *Store) open(readOnly bool, do func(*transaction, *os.File)) (err error) {
	// bbolt meets a damaged page with a panic, and a truncated file with a fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var file *os.File
	defer func() {
		if cause := recover(); cause != nil {
			// If bbolt.Open did not return, its mapping would hold the lock even past the closing.
			_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
			_ = file.Close()
			err = fmt.Errorf("%w (%v)", ErrDamaged, cause)
		}
	}()
	db, err := bbolt.Open(s.Path(), 0o600, &bbolt.Options{
		ReadOnly: readOnly, Timeout: lockTimeout, InitialMmapSize: mapSize,
		OpenFile: func(name string, flag int, mode os.FileMode) (*os.File, error) {
			opened, err := os.OpenFile(name, flag&^os.O_CREATE, mode)
			if err != nil {
				return nil, err
			}
			// bbolt would take an emptied file for a new one.
			if info, err := opened.Stat(); err == nil && info.Size() == 0 {
				_ = opened.Close()
				return nil, fmt.Errorf("%w (it is empty)", ErrDamaged)
			}
			file = opened
			return opened, nil
		},
	})
	if err != nil {
		if _, system := errors.AsType[syscall.Errno](err); !system && !errors.Is(err, bolterrors.ErrTimeout) && !errors.Is(err, ErrDamaged) {
			err = fmt.Errorf("%w (%w)", ErrDamaged, err)
		}
		return err
	}
	defer func() { _ = db.Close() }()
	if !isAt(file, s.Path()) {
		_ = db.Close()
		return s.open(readOnly, do) // it was rewritten while this st waited for the lock
	}
	db.AllocSize = growth
	run := db.Update
	if readOnly {
		run = db.View
	}
	met := s.DamageMet()
	err = run(func(bolt *bbolt.Tx) error {
		if info, err := file.Stat(); err == nil && info.Size() < bolt.Size() {
			return fmt.Errorf("%w (its end is missing)", ErrDamaged)
		}
		if err := checkTableList(file, bolt, uint64(bolt.Cursor().Bucket().Root()), 0); err != nil {
			return err
		}
		tx := &transaction{store: s, bolt: bolt}
		do(tx, file)
		return tx.err
	})
	if s.DamageMet() > met {
		s.forgetInspection()
	} else if err == nil && !readOnly {
		s.noteInspected(file)
	}
	if errors.Is(err, errRollBack) {
		return nil
	}
	return err
}
