package sqlite

import (
	"errors"
	"net/url"
	"os"
	"syscall"

	"github.com/ncruces/go-sqlite3"

	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
)

// connection sees a database as it was when it was opened.
type connection struct {
	*sqlite3.Conn
	// path is the file as it was asked for, and realPath has its links resolved.
	path, realPath string
	opened         fileStates
	// statements are those that were prepared, by their queries.
	statements map[string]*sqlite3.Stmt
}

// fileStates is how a database's files stand.
type fileStates struct {
	main, log stamp
	// logHeader changes when a writer starts the write-ahead log afresh.
	logHeader [32]byte
}

type stamp struct{ size, modified int64 }

func stampOf(info os.FileInfo, err error) stamp {
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// connect opens a file. Even SQLite's read-only mode would create or write the -shm file beside it, and its immutable
// mode misses the rows in the write-ahead log. In exclusive mode it indexes that log in memory, and takes no real lock here.
func connect(path string) (*connection, error) {
	info, err := reach.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	c := &connection{path: path, realPath: skillfile.RealPath(path), statements: map[string]*sqlite3.Stmt{}}
	c.opened = c.states()
	address := url.URL{Scheme: "file", OmitHost: true, Path: c.realPath, RawQuery: "mode=ro&vfs=" + readOnlyVFS()}
	if c.opened.log.size == 0 {
		address.RawQuery += "&immutable=1"
	}
	if c.Conn, err = sqlite3.OpenFlags(address.String(), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI); err != nil {
		return nil, err
	}
	// On closing, SQLite would try to move the log into the database.
	_, err = c.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
	// One transaction for the connection's life saves each query the work of starting its own.
	if err := errors.Join(err, c.Exec("PRAGMA locking_mode=EXCLUSIVE; PRAGMA temp_store=MEMORY; BEGIN")); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close closes the statements first, as SQLite demands.
func (c *connection) Close() error {
	var err error
	for _, statement := range c.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.Conn.Close())
}

func (c *connection) states() fileStates {
	now := fileStates{main: stampOf(reach.Stat(c.realPath))}
	if log, err := os.OpenFile(c.realPath+"-wal", os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
		now.log = stampOf(log.Stat())
		_, _ = log.ReadAt(now.logHeader[:], 0) // an empty log has none
		_ = log.Close()
	}
	return now
}

// current reports whether nothing was written since the connection was opened.
func (c *connection) current() bool { return c.states() == c.opened }

// consistent reports whether what the connection has read can be trusted: a writer may have added to the log, and no more.
func (c *connection) consistent() bool {
	now := c.states()
	return now.main == c.opened.main && now.logHeader == c.opened.logHeader
}
