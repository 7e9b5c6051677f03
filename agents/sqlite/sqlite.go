// Package sqlite reads an agent's SQLite files without writing to them or beside them, and without
// locking them. Such files also hold credentials: never copy one, or select from a table that a report does not need.
package sqlite

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	// idleTime is how long a connection waits for its next query.
	idleTime = 250 * time.Millisecond
	// busyTime is how long a query is tried again while a writer keeps spoiling it.
	busyTime = 3 * time.Second
)

// Reader reads SQLite files. Its zero value is ready, and safe for concurrent use.
type Reader struct {
	mu    sync.Mutex
	idle  []*connection
	timer *time.Timer
}

// Row is one result. A column that the table lacks is empty, like a NULL.
type Row []Cell

// Cell has a Number for an integer, and a Text for any other value.
type Cell struct {
	Text   string
	Number int64
}

// Query is a SELECT from one table. Releases differ in their tables and columns, so
// those that are absent give no rows and empty cells.
type Query struct {
	Table string
	// Columns are names, or expressions in parentheses, which may call the table t.
	Columns []string
	// Rest follows the table's name, and Args fill its placeholders with strings and int64s.
	Rest string
	Args []any
	// Each, if set, has the query run once for each of its values, which fills the placeholder after those of Args.
	Each []any
	// Buffer, if set, is overwritten with the cells' texts, which then last only until its next use.
	Buffer *[]byte
}

// Rows runs a query on the database as it is now. A missing file is fs.ErrNotExist.
func (d *Reader) Rows(path string, q Query) ([]Row, error) {
	var spoiled time.Time
	for tries := 0; ; tries++ {
		c, err := d.take(path)
		if err != nil {
			return nil, err
		}
		rows, err := c.run(q)
		if c.consistent() {
			d.release(c)
			if err != nil {
				return nil, fmt.Errorf("reading its table %s: %w", q.Table, err)
			}
			return rows, nil
		}
		_ = c.Close() // it has only read
		if tries == 0 {
			spoiled = time.Now()
		} else if tries > 2 && time.Since(spoiled) > busyTime {
			return nil, errors.New("it kept changing while st read it; run st again")
		}
		time.Sleep(time.Duration(tries) * time.Millisecond)
	}
}

func (d *Reader) take(path string) (*connection, error) {
	var c *connection
	d.mu.Lock()
	if i := slices.IndexFunc(d.idle, func(c *connection) bool { return c.path == path }); i >= 0 {
		c = d.idle[i]
		d.idle = slices.Delete(d.idle, i, i+1)
	}
	d.mu.Unlock()
	if c != nil {
		if c.current() {
			return c, nil
		}
		_ = c.Close() // it has only read
	}
	return connect(path)
}

func (d *Reader) release(c *connection) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.idle = append(d.idle, c)
	if d.timer != nil {
		d.timer.Reset(idleTime)
		return
	}
	d.timer = time.AfterFunc(idleTime, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		for _, c := range d.idle {
			_ = c.Close() // it has only read
		}
		d.idle = nil
	})
}
