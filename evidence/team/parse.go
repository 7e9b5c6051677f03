package team

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"example.com/st/evidence"
)

// maxCount bounds each figure, so that no sum overflows.
const maxCount = 10_000_000

// parser reads the rows of one file. The same texts and dates fill a file, so each is made once.
type parser struct {
	texts map[string]string
	days  map[[10]byte]Day
}

func newParser() *parser { return &parser{texts: map[string]string{}, days: map[[10]byte]Day{}} }

// parse reads and checks one line.
func (p *parser) parse(line []byte, r *Row) error {
	if *r = (Row{}); !p.parsePlain(line, r) {
		if *r = (Row{}); json.Unmarshal(line, r) != nil {
			return parseLaterKind(line, r)
		}
	}
	if !r.Kind.known() {
		return nil
	}
	if n := [...]int{r.Sessions, r.NameOnly, r.Fires, r.ByUser, r.FailedCalls, r.Engaged, r.EngagedByModel}; min(n[0], n[1], n[2], n[3], n[4], n[5], n[6]) < 0 ||
		max(n[0], n[1], n[2], n[3], n[4], n[5], n[6]) > maxCount || r.ByUser > r.Fires || r.NameOnly > r.Sessions {
		return errors.New("its counts are impossible")
	}
	if max(len(r.Person), len(r.Name), len(r.Series), len(r.Project), len(r.Plugin), len(r.Agent), len(r.Skill), len(r.Version), len(r.Cause), len(r.Effect)) > MaxText {
		return fmt.Errorf("a text in it is over %d bytes", MaxText)
	}
	return nil
}

// parseLaterKind takes a line that does not fit Row only if it is of a later kind, whose keys may hold anything.
func parseLaterKind(line []byte, r *Row) error {
	var later struct {
		Kind Kind `json:"kind"`
	}
	if json.Unmarshal(line, &later) != nil || later.Kind == "" || later.Kind.known() {
		return errors.New("it is not a row of the schema")
	}
	*r = Row{Kind: later.Kind}
	return nil
}

// parsePlain reads a line as Encode writes most: with no space, escape or rare key. It is several
// times as fast as a JSON decoder, and reports false for all else.
func (p *parser) parsePlain(line []byte, r *Row) bool {
	var seen uint32
	for lead := byte('{'); len(line) > 1 && line[0] == lead; lead = ',' {
		key, rest, ok := quoted(line[1:])
		if !ok || len(rest) < 2 || rest[0] != ':' {
			return false
		}
		var field int
		if rest = rest[1:]; rest[0] == '"' {
			var value []byte
			if value, line, ok = quoted(rest); ok {
				field = p.setText(r, key, value)
			}
		} else {
			n, digits := 0, 0
			for ; digits < min(len(rest), 9) && rest[digits]-'0' <= 9; digits++ {
				n = 10*n + int(rest[digits]-'0')
			}
			if line = rest[digits:]; digits > 0 && rest[0] != '0' {
				field = setCount(r, key, n)
			}
		}
		if field == 0 || seen&(1<<field) != 0 {
			return false
		}
		seen |= 1 << field
	}
	return seen != 0 && string(bytes.TrimSuffix(line, []byte("\n"))) == "}"
}

// quoted cuts a string of plain ASCII from the start of a text.
func quoted(text []byte) (inner, rest []byte, ok bool) {
	if len(text) == 0 || text[0] != '"' {
		return nil, nil, false
	}
	for i, c := range text[1:] {
		if c == '"' {
			return text[1 : i+1], text[i+2:], true
		} else if c-' ' > '~'-' ' || c == '\\' {
			break
		}
	}
	return nil, nil, false
}

// setText and setCount return a number for the field that they set, or 0.
func (p *parser) setText(r *Row, key, value []byte) (field int) {
	switch string(key) {
	case "kind":
		r.Kind, field = Kind(p.text(value)), 1
	case "series":
		r.Series, field = p.text(value), 2
	case "agent":
		r.Agent, field = p.text(value), 3
	case "skill":
		r.Skill, field = p.text(value), 4
	case "version":
		r.Version, field = p.text(value), 5
	case "cause":
		r.Cause, field = evidence.Cause(p.text(value)), 6
	case "effect":
		r.Effect, field = evidence.Effect(p.text(value)), 7
	case "day":
		field = p.setDay(&r.Day, value, 8)
	case "last_day":
		field = p.setDay(&r.LastDay, value, 9)
	case "changed":
		field = p.setDay(&r.Changed, value, 10)
	case "last_used":
		field = p.setDay(&r.LastUsed, value, 11)
	}
	return field
}

func setCount(r *Row, key []byte, n int) (field int) {
	switch string(key) {
	case "sessions":
		r.Sessions, field = n, 12
	case "name_only":
		r.NameOnly, field = n, 13
	case "fires":
		r.Fires, field = n, 14
	case "by_user":
		r.ByUser, field = n, 15
	case "failed_calls":
		r.FailedCalls, field = n, 16
	case "engaged":
		r.Engaged, field = n, 17
	case "engaged_by_model":
		r.EngagedByModel, field = n, 18
	}
	return field
}

func (p *parser) text(value []byte) string {
	text, known := p.texts[string(value)]
	if !known {
		text = string(value)
		p.texts[text] = text
	}
	return text
}

func (p *parser) setDay(day *Day, value []byte, field int) int {
	if len(value) != 10 {
		return 0
	}
	if *day = p.days[[10]byte(value)]; *day == 0 {
		if day.UnmarshalText(value) != nil {
			return 0
		}
		p.days[[10]byte(value)] = *day
	}
	return field
}
