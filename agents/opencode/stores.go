package opencode

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/sqlite"
)

// stores joins all that is stored of one session, by the ids of its messages and parts.
type stores struct {
	*logfile.Reading
	*session
	reader   *sqlite.Reader
	buffer   *[]byte
	messages map[string]*message
}

// pageRows is how many rows, or the parts of how many messages, are in memory at a time.
const pageRows = 256

// ordered returns the messages in the order of their times, mostly without their parts.
func (s *stores) ordered() ([]*message, error) {
	s.messages = map[string]*message{}
	// Where several have a message, the one read last is the newest.
	err := s.files("message", s.id, s.addMessage)
	for _, path := range s.databases {
		err = errors.Join(err, s.undone(path), s.page(path, "message", "session_id = ?", func(r row) { s.addMessage(r.id, r.text) }))
		if s.served {
			err = errors.Join(err, s.page(path, "session_message", "session_id = ?", s.addServerMessage))
		}
	}
	// Ids hold a clock that wraps, so they only break ties.
	return slices.SortedFunc(maps.Values(s.messages), func(a, b *message) int {
		return cmp.Or(cmp.Compare(a.created, b.created), strings.Compare(a.id, b.id))
	}), err
}

// each gives out messages with their parts, which last until the next call.
func (s *stores) each(messages []*message, visit func(*message)) error {
	for some := range slices.Chunk(messages, pageRows) {
		if err := s.loadParts(some); err != nil {
			return err
		}
		for _, m := range some {
			slices.SortFunc(m.parts, func(a, b storedPart) int { return strings.Compare(a.id, b.id) })
			visit(m)
			m.parts = nil
		}
	}
	return nil
}

// files gives out the JSON files of a kind that belong to a session or a message.
func (s *stores) files(kind, owner string, visit func(id, text string)) error {
	if s.file == "" {
		return nil
	}
	dir := filepath.Join(s.file, "..", "..", "..", kind, filepath.Base(owner))
	found, problems := logfile.FindFiles(dir, isJSON, nil)
	for _, file := range found {
		if text, err := disk.ReadFile(file.Key); err == nil {
			visit(strings.TrimSuffix(filepath.Base(file.Key), ".json"), text)
		} else if !skillfile.Absent(err) {
			s.BadLine()
		}
	}
	if len(problems) > 0 {
		return errors.New(problems[0].Path + ": " + problems[0].Message)
	}
	return nil
}

// row is one of a table of messages or events. Its text lasts until the next query.
type row struct {
	number         int64
	id, kind, text string
}

// page gives out the rows of a table that meet a condition, oldest first. Its first placeholder is the session's id.
func (s *stores) page(path, table, condition string, visit func(row), more ...any) error {
	// Sorting only the rows' numbers keeps SQLite from reading all their texts for each page.
	args := append([]any{s.id}, more...)
	numbers, err := s.reader.Rows(path, sqlite.Query{Table: table, Columns: []string{"(rowid)"}, Rest: "WHERE " + condition, Args: args})
	byNumber := func(a, b sqlite.Row) int { return cmp.Compare(a[0].Number, b[0].Number) }
	slices.SortFunc(numbers, byNumber)
	for some := range slices.Chunk(numbers, pageRows) {
		query := sqlite.Query{Table: table, Columns: []string{"(rowid)", "id", "type", "data"}, Rest: "WHERE " + condition, Args: args, Buffer: s.buffer}
		if len(some) < len(numbers) {
			// A row's number is used again after the row is deleted, so the condition is checked again.
			query.Rest = "NOT INDEXED " + query.Rest + " AND rowid = ?"
			for _, r := range some {
				query.Each = append(query.Each, r[0].Number)
			}
		}
		rows, err := s.reader.Rows(path, query)
		if err != nil {
			return err
		}
		slices.SortFunc(rows, byNumber)
		for _, r := range rows {
			visit(row{r[0].Number, strings.Clone(r[1].Text), strings.Clone(r[2].Text), r[3].Text})
		}
	}
	return err
}

// undone adds what an undo has deleted from the rows, as the last event about it has it.
func (s *stores) undone(path string) error {
	const events = "aggregate_id = ? AND type IN "
	removed, first, last := map[string]bool{}, int64(0), int64(0)
	err := s.page(path, "event", events+"('message.removed.1', 'message.part.removed.1')", func(r row) {
		removed[strings.Clone(gjson.Get(r.text, "messageID").Str)], last = true, r.number
	})
	if err != nil || len(removed) == 0 {
		return err
	}
	err = s.page(path, "event", events+"('message.updated.1')", func(r row) {
		if id := gjson.Get(r.text, "info.id").Str; removed[id] {
			s.addMessage(strings.Clone(id), gjson.Get(r.text, "info").Raw)
			first = cmp.Or(first, r.number)
		}
	})
	// Events are most of a database, so only those of that stretch are read.
	return errors.Join(err, s.page(path, "event", events+"('message.part.updated.1') AND +rowid BETWEEN ? AND ?", func(r row) {
		if id := gjson.Get(r.text, "part.messageID").Str; removed[id] && s.messages[id] != nil {
			part := gjson.Get(r.text, "part")
			s.messages[id].addPart(strings.Clone(part.Get("id").Str), strings.Clone(part.Raw))
		}
	}, first, last))
}

func (s *stores) loadParts(messages []*message) error {
	var ids []any
	for _, m := range messages {
		ids = append(ids, m.id)
		if err := s.files("part", m.id, m.addPart); err != nil {
			return err
		}
	}
	query := sqlite.Query{Table: "part", Columns: []string{"message_id", "id", "data"}, Rest: "WHERE message_id = ?", Each: ids, Buffer: s.buffer}
	if len(messages) == len(s.messages) {
		query.Rest, query.Each = "WHERE session_id = ?", []any{s.id} // one search in place of many
	}
	for _, path := range s.databases {
		rows, err := s.reader.Rows(path, query)
		if err != nil {
			return err
		}
		for _, r := range rows {
			if m := s.messages[r[0].Text]; m != nil {
				m.addPart(r[1].Text, r[2].Text)
			}
		}
		query.Buffer = nil // it holds the first database's parts
	}
	return nil
}
