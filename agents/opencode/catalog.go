package opencode

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/sqlite"
	"example.com/st/evidence"
)

// session is a session or a subagent, wherever it is stored. Its key is the data folder, idMark and its id.
type session struct {
	logfile.Source
	header
	// file is set if it is among the JSON files, and databases are those that have it.
	file      string
	databases []string
	// served is set if it has messages that were made through the server's API.
	served bool
}

// header is what a store says of a session as a whole.
type header struct {
	id, parent, dir, version string
	created                  int64
}

// catalog has the sessions of a data folder by id.
type catalog map[string]*session

// idMark shows that a key is no file's path.
const idMark = "/#"

func splitKey(key string) (data, id string) {
	return filepath.Dir(key), strings.TrimPrefix(filepath.Base(key), "#")
}

// rowBytes stands for the size of a row, so that a count of rows can be a Source's size.
const rowBytes = 1 << 10

// Logs implements agents.Agent.
func (a *Agent) Logs() ([]logfile.Source, []evidence.Problem) {
	sessions, problems := a.list(a.data)
	return sessions.sources(), problems
}

func (c catalog) sources() (sources []logfile.Source) {
	for _, id := range slices.Sorted(maps.Keys(c)) {
		sources = append(sources, c[id].Source)
	}
	return sources
}

// list finds the sessions of a data folder, and reads none of their messages.
func (a *Agent) list(data string) (catalog, []evidence.Problem) {
	sessions := catalog{}
	add := func(id string, size, modified int64) *session {
		s := cmp.Or(sessions[id], &session{Source: logfile.Source{Key: data + idMark + id}, header: header{id: id}})
		sessions[id], s.Size, s.Modified = s, s.Size+size, max(s.Modified, modified)
		return s
	}
	files, problems := logfile.FindFiles(filepath.Join(data, "storage", "session"), isJSON, nil)
	for _, file := range files {
		// The session's file is written again after each step.
		add(strings.TrimSuffix(filepath.Base(file.Key), ".json"), file.Size, file.Modified).file = file.Key
	}
	for _, path := range a.databasePaths(data) {
		if err := a.listRows(path, add); err != nil && !skillfile.Absent(err) {
			problem := disk.Problem(path, err)
			if info, err := reach.Stat(path); err == nil {
				problem.Written = info.ModTime()
			}
			problems = append(problems, problem)
		}
	}
	a.catalogs.Store(data, sessions)
	return sessions, problems
}

func isJSON(name string) bool { return strings.HasSuffix(name, ".json") }

// databasePaths lists the database of each release channel, and any that a variable names.
func (a *Agent) databasePaths(data string) (paths []string) {
	entries, _ := reach.ReadDir(data) // the search for JSON files reports a folder that cannot be read
	for _, entry := range entries {
		if name := entry.Name(); name == "opencode.db" || strings.HasPrefix(name, "opencode-") && strings.HasSuffix(name, ".db") {
			paths = append(paths, filepath.Join(data, name))
		}
	}
	chosen := a.env.Getenv("OPENCODE_DB")
	if chosen != "" && !filepath.IsAbs(chosen) {
		chosen = filepath.Join(data, chosen)
	}
	if chosen != "" && !slices.Contains(paths, chosen) {
		paths = append(paths, chosen)
	}
	return paths
}

// listRows gives each session a size that changes with any write to it. Rows are updated in place, which
// the number of its last event shows, or before there were events the time of its last message.
func (a *Agent) listRows(path string, add func(id string, size, modified int64) *session) error {
	// A write between the queries then only has the session read once more.
	events, err := a.numbers(path, sqlite.Query{Table: "event_sequence", Columns: []string{"aggregate_id", "seq"}})
	served, servedErr := a.numbers(path, sqlite.Query{Table: "session_message", Columns: []string{"session_id", "(max(time_created))"}, Rest: "GROUP BY 1"})
	if err := cmp.Or(err, servedErr); err != nil {
		return err
	}
	rows, err := a.databases.Rows(path, sqlite.Query{Table: "session", Columns: []string{
		"id", "parent_id", "directory", "version", "time_created", "time_updated",
		"(SELECT time_updated FROM message WHERE session_id = t.id ORDER BY time_created DESC LIMIT 1)",
		"(SELECT max(rowid) FROM part WHERE session_id = t.id)",
	}})
	for _, r := range rows {
		id := r[0].Text
		if id == "" || strings.Contains(id, "/") {
			continue
		}
		modified := evidence.Later(timeOf(r[5].Number), timeOf(max(r[6].Number, served[id])))
		s := add(id, (1+events[id])*rowBytes+r[7].Number%rowBytes, max(0, modified.UnixMilli())*int64(time.Millisecond))
		s.header, s.databases = header{id, r[1].Text, r[2].Text, r[3].Text, r[4].Number}, append(s.databases, path)
		if _, has := served[id]; has {
			s.served = true
		}
	}
	return err
}

// numbers runs a query that gives a number for each session.
func (a *Agent) numbers(path string, query sqlite.Query) (map[string]int64, error) {
	rows, err := a.databases.Rows(path, query)
	byID := make(map[string]int64, len(rows))
	for _, r := range rows {
		byID[r[0].Text] = r[1].Number
	}
	return byID, err
}

// timeOf reads Unix milliseconds. A number that is no time which could be stored is the zero time.
func timeOf(millis int64) time.Time {
	const year2200 = 7_258_118_400_000
	if millis <= 0 || millis > year2200 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}

// describe returns a session's header, which for one that only the JSON files have takes reading its file.
func (s *session) describe() (header, error) {
	if len(s.databases) > 0 {
		return s.header, nil
	}
	text, err := disk.ReadFile(s.file)
	record, _ := new(jsonl.Parser).Parse(text)
	return header{s.id, record.Keep("parentID"), record.Keep("directory"), record.Keep("version"), record.Int("time", "created")}, err
}

// top returns the id of the session that a subagent belongs to, or any other's own.
func (c catalog) top(id string) string {
	// Parents that form a loop must not hold st up.
	for range len(c) {
		if c[id] == nil {
			break
		}
		h, _ := c[id].describe() // a file that cannot be read names no parent
		if h.parent == "" {
			break
		}
		id = h.parent
	}
	return id
}
