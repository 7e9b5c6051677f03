package store

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// spool is a file of values of one type, a line each, that any number of processes
// append to without opening the archive. Its name is a path below the store's folder,
// such as "spool/records". Values are coded as in a table.
type spool[T any] string

// drained has, for each spool, the batches that are committed and may still be on disk.
const drained table[[]string] = "drained"

const batchMark = ".batch-"

func (sp spool[T]) path(s *Store) string { return filepath.Join(s.Dir, string(sp)) }

// add appends values in one write.
func (sp spool[T]) add(s *Store, values ...T) error {
	err := sp.append(s, values)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(sp.path(s)), 0o700); err == nil {
			err = sp.append(s, values)
		}
	}
	return s.explain(err)
}

// append fails if the spool's folder is gone.
func (sp spool[T]) append(s *Store, values []T) error {
	lines, err := spoolLines(values)
	if err != nil {
		return err
	}
	file, err := openLocked(sp.path(s), os.O_WRONLY|os.O_APPEND|os.O_CREATE, syscall.LOCK_SH)
	if err != nil {
		return err
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Close())
}

func spoolLines[T any](values []T) ([]byte, error) {
	// The first newline ends any line that a full disk or a kill cut short.
	lines := []byte{'\n'}
	for i := range values {
		raw, err := encoding().Marshal(&values[i])
		if err != nil {
			return nil, err
		}
		lines = append(strconv.AppendQuote(lines, string(raw)), '\n')
	}
	return lines, nil
}

// openLocked returns the file that is at path once the lock is held: a drain may move it meanwhile.
func openLocked(path string, flag, how int) (*os.File, error) {
	for {
		file, err := os.OpenFile(path, flag, 0o600)
		if err != nil {
			return nil, err
		}
		if err := syscall.Flock(int(file.Fd()), how); err != nil {
			return nil, errors.Join(err, file.Close())
		}
		if isAt(file, path) {
			return file, nil
		}
		_ = file.Close()
	}
}

// drain hands the spooled values to keep, in order, and removes them once its transaction
// is committed. Each value is committed exactly once, whoever drains and whenever one is killed.
// With nothing spooled it does not open the archive.
func (sp spool[T]) drain(s *Store, keep func(tx *transaction, values []T)) error {
	if err := sp.seal(s); err != nil || len(sp.batches(s)) == 0 {
		return s.explain(err)
	}
	var batches []string
	err := s.update(func(tx *transaction) {
		done := drained.value(tx, string(sp))
		batches = sp.batches(s)
		for _, batch := range batches {
			if !slices.Contains(done, batch) {
				values, err := readSpool[T](filepath.Join(filepath.Dir(sp.path(s)), batch))
				tx.fail(err)
				keep(tx, values)
			}
		}
		drained.put(tx, string(sp), &batches)
	})
	if err != nil {
		return err
	}
	for _, batch := range batches {
		_ = os.Remove(filepath.Join(filepath.Dir(sp.path(s)), batch)) // one that stays is known as done
	}
	return nil
}

// seal moves the spool aside as a batch that nobody appends to any more.
func (sp spool[T]) seal(s *Store) error {
	file, err := openLocked(sp.path(s), os.O_RDONLY, syscall.LOCK_EX)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	batch := sp.path(s) + batchMark + strconv.FormatInt(time.Now().UnixNano(), 10) + rand.Text()[:6]
	return errors.Join(os.Rename(sp.path(s), batch), file.Close())
}

// batches lists the sealed batches, oldest first.
func (sp spool[T]) batches(s *Store) (names []string) {
	dir, name := filepath.Split(sp.path(s))
	entries, _ := os.ReadDir(dir) // no folder, no batches
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+batchMark) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// readSpool skips the lines that were cut short. A missing file is empty.
func readSpool[T any](path string) (values []T, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	for lines := bufio.NewReaderSize(file, 64<<10); ; {
		line, err := lines.ReadString('\n')
		if raw, cut := strconv.Unquote(strings.TrimSuffix(line, "\n")); cut == nil {
			var value T
			if decoding().Unmarshal([]byte(raw), &value) == nil {
				values = append(values, value)
			}
		}
		if errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
	}
}
