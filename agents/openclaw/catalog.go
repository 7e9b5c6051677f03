package openclaw

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/reach"
	"example.com/st/agents/shell"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/sqlite"
	"example.com/st/evidence"
)

// storageKind is how a transcript is stored. Where one has several, the first counts as its own.
type storageKind int

const (
	inRows storageKind = iota
	inCold
	inArchive
	inFile
	inImported
)

// eventBytes stands for the size of a row, so that a count of rows can be a Source's size.
const eventBytes = 1024

// storedTranscript is one transcript as it is stored now.
type storedTranscript struct {
	logfile.Source
	kind  storageKind
	store *agentStore
	// id is the session's, and key the name under which OpenClaw routes to it, if known.
	id, key string
	// file is a path, or an archive's name in the database.
	file string
	// The rest only the database has.
	generation, spawnedBy, status string
	created                       int64
}

// agentStore is the folder and database of one agent.
type agentStore struct {
	id, dir, database string
	version           string
	// byKey has the sessions of each key that the database knows.
	byKey map[string][]*storedTranscript
	// early is sessions.json, read when first needed.
	early func() *earlyIndex
}

// catalog is every transcript in a state folder. A log's key is its agent's folder and
// its session id, so that it stays one log when OpenClaw imports, archives or deletes it.
type catalog struct {
	stores   map[string]*agentStore
	byKey    map[string]*storedTranscript
	problems []evidence.Problem
	// spawned has the sub-agent runs by the child's key, read when first needed.
	spawned func() map[string]spawn
}

// Logs implements agents.Agent.
func (a *Agent) Logs() ([]logfile.Source, []evidence.Problem) {
	c := a.list()
	return c.sources(), c.problems
}

func (c *catalog) sources() []logfile.Source {
	sources := make([]logfile.Source, 0, len(c.byKey))
	for _, s := range c.byKey {
		sources = append(sources, s.Source)
	}
	return sources
}

// catalog returns the latest listing.
func (a *Agent) catalog() *catalog {
	if c := a.known.Load(); c != nil {
		return c
	}
	return a.list()
}

func (a *Agent) list() *catalog {
	c := &catalog{stores: map[string]*agentStore{}, byKey: map[string]*storedTranscript{}, spawned: sync.OnceValue(a.readSpawns)}
	add := func(id, database string) {
		k := &agentStore{id: id, dir: filepath.Join(a.state, "agents", id), database: database, byKey: map[string][]*storedTranscript{}}
		k.early = sync.OnceValue(k.readEarlyIndex)
		c.stores[id] = k
	}
	folders, err := reach.ReadDir(filepath.Join(a.state, "agents"))
	c.addProblem(filepath.Join(a.state, "agents"), err)
	for _, folder := range folders {
		add(folder.Name(), filepath.Join(a.state, "agents", folder.Name(), "agent", "openclaw-agent.sqlite"))
	}
	rows, err := a.databases.Rows(a.stateDB(), sqlite.Query{Table: "agent_databases", Columns: []string{"agent_id", "path"}})
	c.addProblem(a.stateDB(), err)
	for _, r := range rows {
		// An agent may be configured to keep its database elsewhere.
		if k, path := c.stores[r[0].Text], shell.Abs(r[1].Text, a.state, a.tilde); (k == nil || !disk.Exists(k.database)) && disk.Exists(path) {
			add(r[0].Text, path)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.stores)) {
		k := c.stores[id]
		found, err := a.listDatabase(k)
		c.addProblem(k.database, err)
		c.enter(append(found, c.listFiles(k, found)...))
	}
	a.known.Store(c)
	return c
}

func (c *catalog) addProblem(path string, err error) {
	if err != nil && !skillfile.Absent(err) {
		c.problems = append(c.problems, disk.Problem(path, err))
	}
}

// enter gives each transcript its key. A further copy of a session may hold other
// events, and is read as a log of its own, unless it is the original of an import.
func (c *catalog) enter(found []*storedTranscript) {
	slices.SortFunc(found, func(a, b *storedTranscript) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), strings.Compare(a.file, b.file))
	})
	for _, s := range found {
		s.Key = s.store.dir + "#" + s.id
		if c.byKey[s.Key] != nil {
			if s.kind == inImported {
				continue
			}
			s.Key += "#" + filepath.Base(s.file)
		}
		if s.key != "" {
			s.store.byKey[s.key] = append(s.store.byKey[s.key], s)
		}
		c.byKey[s.Key] = s
	}
}

func (a *Agent) listDatabase(k *agentStore) ([]*storedTranscript, error) {
	var failure error
	from := func(table, rest string, columns ...string) []sqlite.Row {
		if failure != nil {
			return nil
		}
		var rows []sqlite.Row
		rows, failure = a.databases.Rows(k.database, sqlite.Query{Table: table, Columns: columns, Rest: rest})
		return rows
	}
	var found []*storedTranscript
	byID := map[string]*storedTranscript{}
	const lastRow = "(SELECT max(seq) + 1 FROM transcript_events WHERE session_id = t.session_id)"
	windows := from("session_windows", "", "session_id", lastRow, "transcript_updated_at", "updated_at", "session_key", "spawned_by", "status", "created_at")
	if len(windows) == 0 {
		// The first releases with rows had no table of windows.
		windows = from("transcript_events", "GROUP BY session_id", "session_id", "(max(seq) + 1)", "(max(created_at))", "(0)", "(NULL)", "(NULL)", "(NULL)", "(min(created_at))")
	}
	for _, r := range windows {
		s := &storedTranscript{store: k, id: r[0].Text, key: r[4].Text, spawnedBy: r[5].Text, status: r[6].Text, created: r[7].Number}
		s.Size, s.Modified = r[1].Number*eventBytes, nanoseconds(max(r[2].Number, r[3].Number))
		byID[s.id] = s
		if s.Size > 0 {
			found = append(found, s)
		}
	}
	for _, r := range from("transcript_rewrite_watermarks", "", "session_id", "generation") {
		if s := byID[r[0].Text]; s != nil {
			// A rewrite must show even if it leaves the count and the times as they were.
			s.generation, s.Modified = r[1].Text, s.Modified+int64(xxhash.Sum64String(r[1].Text)%uint64(time.Millisecond))
		}
	}
	for _, r := range from("session_transcript_cold_archives", "", "session_id", "archive_name", "raw_bytes", "archived_at") {
		cold := *cmp.Or(byID[r[0].Text], &storedTranscript{store: k, id: r[0].Text})
		cold.kind, cold.file, cold.Size, cold.Modified = inCold, r[1].Text, r[2].Number, nanoseconds(r[3].Number)
		found = append(found, &cold)
	}
	// The length of a blob is known without reading it, which the columns after it are not.
	for _, r := range from("session_transcript_archives", "", "session_id", "session_key", "(length(archive_blob))", "archive_name", "created_at") {
		found = append(found, &storedTranscript{
			Source: logfile.Source{Size: r[2].Number, Modified: nanoseconds(r[4].Number)},
			kind:   inArchive, store: k, id: r[0].Text, key: r[1].Text, file: r[3].Text, created: r[4].Number,
		})
	}
	for _, r := range from("schema_meta", "WHERE meta_key = 'primary'", "app_version") {
		k.version = r[0].Text
	}
	if errors.Is(failure, fs.ErrNotExist) {
		return nil, nil
	}
	return found, failure
}

func nanoseconds(milliseconds int64) int64 { return milliseconds * int64(time.Millisecond) }

// listFiles finds the transcripts of early releases, and archives that the database no longer has.
func (c *catalog) listFiles(k *agentStore, inDatabase []*storedTranscript) []*storedTranscript {
	named := map[string]bool{}
	for _, s := range inDatabase {
		named[s.file] = true
	}
	var found []*storedTranscript
	for _, folder := range []string{"sessions", "session-sqlite-import-archive"} {
		files, problems := logfile.FindFiles(filepath.Join(k.dir, folder),
			func(name string) bool { return !named[name] && isTranscript(name) },
			func(name string) bool { return name != "cold" })
		c.problems = append(c.problems, problems...)
		for _, file := range files {
			id, suffix, _ := strings.Cut(filepath.Base(file.Key), ".jsonl")
			s := &storedTranscript{Source: file, kind: inFile, store: k, id: id, file: file.Key}
			if strings.Contains(suffix, ".imported-") {
				s.kind, s.id = inImported, id[strings.LastIndexByte(id, '.')+1:]
			}
			found = append(found, s)
		}
	}
	return found
}

// isTranscript leaves out locks, half-written files and the second log that a trajectory is.
func isTranscript(name string) bool {
	stem, suffix, ok := strings.Cut(name, ".jsonl")
	if !ok {
		return logfile.InOtherFormat(name)
	}
	if strings.HasSuffix(stem, ".trajectory") || strings.HasSuffix(stem, ".acp-stream") || strings.HasSuffix(suffix, ".tmp") || strings.HasSuffix(suffix, ".lock") {
		return false
	}
	return suffix == "" || logfile.InOtherFormat(suffix) || slices.ContainsFunc([]string{".reset.", ".deleted.", ".bak.", ".imported-"}, func(kind string) bool { return strings.HasPrefix(suffix, kind) })
}
