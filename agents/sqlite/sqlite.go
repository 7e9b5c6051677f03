// Package sqlite reads an agent's SQLite files without writing to them or beside them, and without
// locking them. Such files also hold credentials: never copy one, or select from a table that a report does not need.
package sqlite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"

	"example.com/st/agents/jsonl"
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

func (c *connection) run(q Query) ([]Row, error) {
	// With no column named, this asks whether the table is there. Damage shows when it is read.
	if _, _, _, _, _, err := c.TableColumnMetadata("", q.Table, ""); errors.Is(err, sqlite3.ERROR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	columns := slices.Clone(q.Columns)
	for i, column := range columns {
		if column[0] == '(' {
			continue
		}
		if _, _, _, _, _, err := c.TableColumnMetadata("", q.Table, column); err != nil {
			columns[i] = "NULL"
		}
	}
	statement, _, err := c.Prepare("SELECT " + strings.Join(columns, ", ") + " FROM " + q.Table + " t " + q.Rest)
	if err != nil {
		return nil, err
	}
	defer func() { _ = statement.Close() }()
	for i, arg := range q.Args {
		switch arg := arg.(type) {
		case string:
			err = errors.Join(err, statement.BindText(i+1, arg))
		case int64:
			err = errors.Join(err, statement.BindInt64(i+1, arg))
		}
	}
	var rows []Row
	buffer := cmp.Or(q.Buffer, new([]byte))
	*buffer = (*buffer)[:0]
	for err == nil && statement.Step() {
		r := make(Row, len(columns))
		for i := range r {
			if kind := statement.ColumnType(i); kind == sqlite3.INTEGER {
				r[i].Number = statement.ColumnInt64(i)
			} else if kind != sqlite3.NULL {
				start := len(*buffer)
				*buffer = append(*buffer, statement.ColumnRawBlob(i)...)
				r[i].Text = jsonl.View((*buffer)[start:])
			}
		}
		rows = append(rows, r)
	}
	return rows, errors.Join(err, statement.Err())
}
