// Package team owns the files through which a team shares counts: what goes into one, how one is
// read, and what many say together. docs/reference/formats.md has the schema.
package team

import (
	"bytes"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"example.com/st/evidence"
)

// Format is the version of the files that this st writes. Adding a key or a kind does not raise it.
const Format = 1

// MaxFile bounds a file's size, and MaxText each text in it.
const (
	MaxFile = 32 << 20
	MaxText = 256
)

// Kind says what a row is about.
type Kind string

// The kinds of row, in the order in which a file has them.
const (
	// KindFile is the first row.
	KindFile Kind = "file"
	// KindSeries starts the rows of one installation for one project or plugin.
	KindSeries Kind = "series"
	// KindSessions counts an agent's sessions on one day.
	KindSessions Kind = "sessions"
	// KindSkill is how a skill stands on disk.
	KindSkill Kind = "skill"
	// KindListed counts the sessions that listed a skill: some of one day's, or all of several days'.
	KindListed Kind = "listed"
	// KindUse counts a skill's uses on one day.
	KindUse Kind = "use"
)

// known is false for a kind that a later st has added.
func (k Kind) known() bool {
	return k == KindFile || k == KindSeries || k == KindSessions || k == KindSkill || k == KindListed || k == KindUse
}

// Row is one line of a file. It has all that can ever leave a machine.
type Row struct {
	Kind    Kind   `json:"kind"`
	Format  int    `json:"format,omitzero"`
	Person  string `json:"person,omitzero"`
	Name    string `json:"name,omitzero"`
	Rows    int    `json:"rows,omitzero"`
	Series  string `json:"series,omitzero"`
	Project string `json:"project,omitzero"`
	Plugin  string `json:"plugin,omitzero"`
	Agent   string `json:"agent,omitzero"`
	Skill   string `json:"skill,omitzero"`
	Day     Day    `json:"day,omitzero"`
	LastDay Day    `json:"last_day,omitzero"`

	Sessions       int `json:"sessions,omitzero"`
	NameOnly       int `json:"name_only,omitzero"`
	Fires          int `json:"fires,omitzero"`
	ByUser         int `json:"by_user,omitzero"`
	FailedCalls    int `json:"failed_calls,omitzero"`
	Engaged        int `json:"engaged,omitzero"`
	EngagedByModel int `json:"engaged_by_model,omitzero"`

	Version  string          `json:"version,omitzero"`
	Changed  Day             `json:"changed,omitzero"`
	Cause    evidence.Cause  `json:"cause,omitzero"`
	Effect   evidence.Effect `json:"effect,omitzero"`
	LastUsed Day             `json:"last_used,omitzero"`
	Needed   bool            `json:"needed,omitzero"`
	Unsure   bool            `json:"unsure,omitzero"`
}

// Encode writes rows as JSON Lines.
func Encode(rows []Row) ([]byte, error) {
	var text bytes.Buffer
	for i := range rows {
		if err := json.MarshalWrite(&text, &rows[i]); err != nil {
			return nil, err
		}
		text.WriteByte('\n')
	}
	return text.Bytes(), nil
}

// Day is a date in UTC, in days since 1970. Zero is unknown.
type Day int32

const secondsPerDay = 24 * 60 * 60

// DayOf is the day of a moment.
func DayOf(t time.Time) Day { return Day(max(0, t.Unix()/secondsPerDay)) }

// Time is the day's first moment.
func (d Day) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

func (d Day) String() string { return d.Time().Format(time.DateOnly) }

// MarshalText writes the date.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a date.
func (d *Day) UnmarshalText(text []byte) error {
	t, err := time.Parse(time.DateOnly, string(text))
	if err != nil {
		return fmt.Errorf("%.20q is no date", text)
	}
	*d = DayOf(t)
	return nil
}

// earlier returns the earlier of two days that are known.
func earlier(a, b Day) Day {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}

// Scope is what a shared skill belongs to: a project, by its identity, or a plugin.
type Scope struct {
	Project string `json:"project"`
	Plugin  string `json:"plugin,omitzero"`
}

func (s Scope) String() string {
	if s.Plugin != "" {
		return "plugin " + s.Plugin
	}
	return s.Project
}
