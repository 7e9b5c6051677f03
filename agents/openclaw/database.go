package openclaw

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"

	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
)

const (
	// idleTime is how long a connection waits for its next query. An open one keeps
	// OpenClaw from work that needs the file to itself.
	idleTime = 250 * time.Millisecond
	busyTime = 3 * time.Second
)

// databases reads OpenClaw's SQLite files, which also hold its credentials: never
// write to one, copy it, or select from a table that a report does not need.
// It is safe for concurrent use.
type databases struct {
	mu    sync.Mutex
	idle  []*connection
	timer *time.Timer
}

type connection struct {
	*sqlite3.Conn
	// path is the file as it was asked for, and realPath has its links resolved.
	path, realPath string
	// idleState is the file's state if nothing had it open, and nil if it was live.
	idleState os.FileInfo
}

// row is one result. A column that the table lacks is empty, like a NULL.
type row []cell

type cell struct {
	text   string
	number int64
}

// query is a SELECT from one table. Releases differ in their tables and columns, so
// those that are absent give no rows and empty cells.
type query struct {
	table string
	// columns are names, or expressions in parentheses, which may call the table t.
	columns []string
	// rest follows the table's name, and args fill its placeholders with strings and int64s.
	rest string
	args []any
	// buffer, if set, is overwritten with the cells' texts, which then last only until its next use.
	buffer *[]byte
}

// rows runs a query in a transaction of its own. A missing file is fs.ErrNotExist.
func (d *databases) rows(path string, q query) ([]row, error) {
	for {
		c, err := d.take(path)
		if err != nil {
			return nil, err
		}
		rows, err := c.run(q)
		if !c.consistent() {
			_ = c.Close() // it has only read
			continue
		}
		d.release(c)
		if err != nil {
			return nil, fmt.Errorf("reading its table %s: %w", q.table, err)
		}
		return rows, nil
	}
}

func (d *databases) take(path string) (*connection, error) {
	d.mu.Lock()
	if i := slices.IndexFunc(d.idle, func(c *connection) bool { return c.path == path }); i >= 0 {
		defer d.mu.Unlock()
		c := d.idle[i]
		d.idle = slices.Delete(d.idle, i, i+1)
		return c, nil
	}
	d.mu.Unlock()
	return connect(path)
}

func (d *databases) release(c *connection) {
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

// connect opens a file read-only. Even that would leave -wal and -shm files beside a
// database that is at rest, and fail in a read-only folder, so such a one is read as
// immutable. That misses whatever a writer adds, which consistent checks for.
func connect(path string) (*connection, error) {
	info, err := reach.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	c, address := &connection{path: path, realPath: skillfile.RealPath(path)}, url.URL{Scheme: "file", OmitHost: true, Path: path, RawQuery: "mode=ro"}
	if !c.live() {
		c.idleState, address.RawQuery = info, "mode=ro&immutable=1"
	}
	if c.Conn, err = sqlite3.OpenFlags(address.String(), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI); err != nil {
		return nil, err
	}
	return c, c.BusyTimeout(busyTime)
}

// live reports whether a program may be writing to the file.
func (c *connection) live() bool {
	return disk.Exists(c.realPath+"-wal") || disk.Exists(c.realPath+"-journal")
}

// consistent reports whether what the connection has read can be trusted.
func (c *connection) consistent() bool {
	if c.idleState == nil {
		return true
	}
	now, err := reach.Stat(c.path)
	return err == nil && now.Size() == c.idleState.Size() && now.ModTime().Equal(c.idleState.ModTime()) && !c.live()
}

func (c *connection) run(q query) ([]row, error) {
	// With no column named, this asks whether the table is there. Damage shows when it is read.
	if _, _, _, _, _, err := c.TableColumnMetadata("", q.table, ""); errors.Is(err, sqlite3.ERROR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	columns := slices.Clone(q.columns)
	for i, column := range columns {
		if column[0] == '(' {
			continue
		}
		if _, _, _, _, _, err := c.TableColumnMetadata("", q.table, column); err != nil {
			columns[i] = "NULL"
		}
	}
	statement, _, err := c.Prepare("SELECT " + strings.Join(columns, ", ") + " FROM " + q.table + " t " + q.rest)
	if err != nil {
		return nil, err
	}
	defer func() { _ = statement.Close() }()
	for i, arg := range q.args {
		switch arg := arg.(type) {
		case string:
			err = errors.Join(err, statement.BindText(i+1, arg))
		case int64:
			err = errors.Join(err, statement.BindInt64(i+1, arg))
		}
	}
	var rows []row
	buffer := cmp.Or(q.buffer, new([]byte))
	*buffer = (*buffer)[:0]
	for err == nil && statement.Step() {
		r := make(row, len(columns))
		for i := range r {
			if kind := statement.ColumnType(i); kind == sqlite3.INTEGER {
				r[i].number = statement.ColumnInt64(i)
			} else if kind != sqlite3.NULL {
				start := len(*buffer)
				*buffer = append(*buffer, statement.ColumnRawBlob(i)...)
				r[i].text = jsonl.View((*buffer)[start:])
			}
		}
		rows = append(rows, r)
	}
	return rows, errors.Join(err, statement.Err())
}
