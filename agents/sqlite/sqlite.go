// Package sqlite reads an agent's SQLite files without writing to them or beside them, and without
// locking them. Such files also hold credentials: never copy one, or select from a table that a report does not need.
package sqlite

import (
	"errors"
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
	// The files are looked at once, after the query: if they have not changed by then, they had not before.
	if c := d.take(path); c != nil {
		if rows, err := c.run(q); c.current() {
			d.release(c)
			return rows, err
		}
		_ = c.Close() // it has only read
	}
	var spoiled time.Time
	for tries := 0; ; tries++ {
		c, err := connect(path)
		if err != nil {
			return nil, err
		}
		rows, err := c.run(q)
		if c.consistent() {
			d.release(c)
			return rows, err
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

// take returns an idle connection to a file, if there is one.
func (d *Reader) take(path string) *connection {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.idle, func(c *connection) bool { return c.path == path })
	if i < 0 {
		return nil
	}
	c := d.idle[i]
	d.idle = slices.Delete(d.idle, i, i+1)
	return c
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
