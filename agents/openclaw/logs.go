package openclaw

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/agents/sqlite"
)

// Parser implements agents.Agent.
func (*Agent) Parser() int { return 5 }

// Read implements agents.Agent.
func (a *Agent) Read(reading *logfile.Reading) error {
	c := a.catalog()
	s := c.byKey[reading.Key]
	if s == nil {
		return fs.ErrNotExist
	}
	earlier := *reading.Log
	t := &transcript{Reading: reading, names: &a.names, home: a.env.Home, scheduled: strings.Contains(s.keyOf(), ":cron:"), cold: s.kind == inCold}
	var err error
	switch {
	case s.kind == inRows:
		err = a.readRows(t, s)
	case s.kind >= inFile && !strings.HasSuffix(s.file, ".zst"):
		if earlier.Cursor.Offset == 0 && earlier.Understood {
			reading.Restart() // it was not a plain file before
		}
		err = reading.FollowFile(s.file, &t.state, t.event)
	default:
		err = a.readArchive(t, s)
	}
	if err != nil {
		return err
	}
	t.running.Flush(t.Visit)
	if reading.Log.Understood {
		reading.Log.Session = cmp.Or(reading.Log.Session, s.id)
		a.describe(reading, c, s, &earlier)
	}
	return nil
}

// pageRows bounds a transaction: a long one would hold up OpenClaw's checkpoints.
const pageRows = int64(256)

// maxRestarts is how often a transcript may be rewritten during one reading.
const maxRestarts = 3

// rowBuffer holds a page of rows and the event that was last decompressed.
type rowBuffer struct{ page, event []byte }

var rowBuffers = sync.Pool{New: func() any { return new(rowBuffer) }}

// readRows goes on after the last row read. OpenClaw renumbers rows when it cuts a
// transcript, so each page starts with that row, and must find it as it was.
func (a *Agent) readRows(t *transcript, s *storedTranscript) error {
	cursor := &t.Log.Cursor
	if cursor.Offset > 0 || t.Log.Understood && len(cursor.State) == 0 {
		t.Restart() // it was a file or an archive before
	}
	if err := t.Restore(&t.state); err != nil {
		return err
	}
	checksum := func(r sqlite.Row) uint64 { return xxhash.Sum64String(s.generation + r[1].Text + r[2].Text) }
	memory, _ := rowBuffers.Get().(*rowBuffer)
	defer rowBuffers.Put(memory)
	for restarts := 0; restarts <= maxRestarts; {
		rows, err := a.databases.Rows(s.store.database, sqlite.Query{
			Buffer: &memory.page, Table: "transcript_events", Columns: []string{"seq", "event_json", "event_zstd"},
			Rest: "WHERE session_id = ? AND seq >= ? AND seq < ? ORDER BY seq LIMIT ?", Args: []any{s.id, t.Rows - 1, t.Size / eventBytes, pageRows},
		})
		if err != nil {
			return err
		}
		more := int64(len(rows)) == pageRows
		if t.Rows > 0 {
			if len(rows) == 0 || rows[0][0].Number != t.Rows-1 || checksum(rows[0]) != cursor.Checksum {
				t.Restart()
				t.state, t.running, t.written, restarts = state{}, nil, nil, restarts+1
				continue
			}
			rows = rows[1:]
		}
		for _, r := range rows {
			event := r[1].Text
			if packed := r[2].Text; packed != "" {
				// A damaged frame leaves no JSON, and counts as a bad line.
				memory.event, _ = unpacker().DecodeAll(unsafe.Slice(unsafe.StringData(packed), len(packed)), memory.event[:0])
				event = jsonl.View(memory.event)
			}
			cursor.NotUnderstood = true
			t.event(event)
		}
		if n := len(rows); n > 0 {
			t.Rows, cursor.Checksum = rows[n-1][0].Number+1, checksum(rows[n-1])
		}
		t.Advance(int64(len(rows)) * eventBytes)
		if !more {
			return t.Save(&t.state)
		}
	}
	return errors.New("it was rewritten while st read it; run st again")
}

var unpacker = sync.OnceValue(func() *zstd.Decoder {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(jsonl.MaxLine))
	if err != nil {
		panic(err)
	}
	return decoder
})

// readArchive reads a transcript that no longer grows, from its start.
func (a *Agent) readArchive(t *transcript, s *storedTranscript) error {
	source, err := a.openArchive(s)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	return t.ReadArchive(source, false, t.event)
}

func (a *Agent) openArchive(s *storedTranscript) (io.ReadCloser, error) {
	if s.kind >= inFile {
		return os.Open(s.file)
	}
	table, folder := "session_transcript_archives", "sessions"
	if s.kind == inCold {
		table, folder = "session_transcript_cold_archives", "sessions/cold"
	}
	rows, err := a.databases.Rows(s.store.database, sqlite.Query{Table: table, Columns: []string{"archive_blob"}, Rest: "WHERE archive_name = ?", Args: []any{s.file}})
	if err != nil {
		return nil, err
	}
	if len(rows) > 0 && rows[0][0].Text != "" {
		return io.NopCloser(strings.NewReader(rows[0][0].Text)), nil
	}
	return os.Open(filepath.Join(s.store.dir, folder, filepath.Base(s.file)))
}
