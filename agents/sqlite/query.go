package sqlite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"example.com/st/agents/jsonl"
)

// usualRows is the room that a result starts with.
const usualRows = 32

// prepare returns a query's statement, or nil if the table is absent. The connection keeps it, as a scan asks the same of every session.
func (c *connection) prepare(q Query) (*sqlite3.Stmt, error) {
	text := func(columns []string) string {
		return "SELECT " + strings.Join(columns, ", ") + " FROM " + q.Table + " t " + q.Rest
	}
	asked := text(q.Columns)
	if statement, known := c.statements[asked]; known {
		return statement, nil
	}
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
	statement, _, err := c.Prepare(text(columns))
	if err == nil {
		c.statements[asked] = statement
	}
	return statement, err
}

func (c *connection) run(q Query) ([]Row, error) {
	rows, err := c.read(q)
	if err != nil {
		return nil, fmt.Errorf("reading its table %s: %w", q.Table, err)
	}
	return rows, nil
}

func (c *connection) read(q Query) ([]Row, error) {
	statement, err := c.prepare(q)
	if statement == nil {
		return nil, err
	}
	for i, arg := range q.Args {
		err = errors.Join(err, bind(statement, i+1, arg))
	}
	cells := make(Row, 0, max(len(q.Each), usualRows)*len(q.Columns))
	buffer := cmp.Or(q.Buffer, new([]byte))
	*buffer = (*buffer)[:0]
	for i := 0; err == nil && i < max(1, len(q.Each)); i++ {
		if len(q.Each) > 0 {
			err = bind(statement, len(q.Args)+1, q.Each[i])
		}
		for err == nil && statement.Step() {
			for column := range q.Columns {
				cells = append(cells, readCell(statement, column, buffer))
			}
		}
		err = cmp.Or(err, statement.Err(), statement.Reset())
	}
	rows := make([]Row, 0, len(cells)/len(q.Columns))
	return slices.AppendSeq(rows, slices.Chunk(cells, len(q.Columns))), err
}

func bind(statement *sqlite3.Stmt, place int, value any) error {
	switch value := value.(type) {
	case string:
		return statement.BindText(place, value)
	case int64:
		return statement.BindInt64(place, value)
	}
	return statement.BindNull(place)
}

// readCell appends a text to the buffer, and returns a cell that points into it.
func readCell(statement *sqlite3.Stmt, column int, buffer *[]byte) Cell {
	if kind := statement.ColumnType(column); kind == sqlite3.INTEGER {
		return Cell{Number: statement.ColumnInt64(column)}
	} else if kind == sqlite3.NULL {
		return Cell{}
	}
	start := len(*buffer)
	*buffer = append(*buffer, statement.ColumnRawBlob(column)...)
	return Cell{Text: jsonl.View((*buffer)[start:])}
}
