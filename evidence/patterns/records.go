package patterns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Record is what st remembers of a pattern.
type Record struct {
	Steps  []string `cbor:"1,keyasint"`
	Status Status   `cbor:"2,keyasint"`
	// Projects and Seen say where and when it had occurred by then.
	Projects []string  `cbor:"3,keyasint,omitempty"`
	Seen     time.Time `cbor:"4,keyasint"`
	Sessions int       `cbor:"5,keyasint,omitempty"`
	// Path is the skill that was written, and Version a hash of what it held.
	Path    string `cbor:"6,keyasint,omitempty"`
	Version string `cbor:"7,keyasint,omitempty"`
}

// Records are by the pattern's id.
type Records map[string]*Record

// Record returns what is to be remembered of the pattern with a status.
func (p *Pattern) Record(status Status) *Record {
	return &Record{Steps: p.Steps, Status: status, Projects: p.Projects, Seen: p.LastSeen, Sessions: p.Sessions}
}

// Patterns returns the recorded patterns of a status, as far as they are remembered, the most frequent first.
func (r Records) Patterns(status Status) (found []*Pattern) {
	for id, record := range r {
		if record.Status == status {
			found = append(found, &Pattern{ID: id, Steps: record.Steps, Status: status, Sessions: record.Sessions, Projects: record.Projects, LastSeen: record.Seen})
		}
	}
	slices.SortFunc(found, func(a, b *Pattern) int { return cmp.Or(b.Sessions-a.Sessions, strings.Compare(a.ID, b.ID)) })
	return found
}

// CheckUndecided returns an error if the pattern is accepted already, and so can be neither accepted nor rejected.
func (p *Pattern) CheckUndecided() error {
	if p.Status == Accepted || p.Status == Proven {
		return fmt.Errorf("%s is accepted already, as %s; `st patterns undo %[1]s` takes that back", p.ID, p.Skill.Path)
	}
	return nil
}

// Undo returns the records that change when the decision on the pattern is taken back.
func (p *Pattern) Undo(records Records) Records {
	undone := Records{p.ID: p.Record(Suggested)}
	for id, record := range records {
		if p.Status == Rejected && record.Status == Rejected && record.resembles(p) {
			record.Status, undone[id] = Suggested, record
		}
	}
	return undone
}

// resembles holds for the same pattern, and for one with one step more or fewer.
func (r *Record) resembles(p *Pattern) bool {
	return unshared(p.Steps, r.Steps)+unshared(r.Steps, p.Steps) <= 1
}

// knows reports whether the pattern, or one that resembles it, has one of the statuses.
func (r Records) knows(p *Pattern, statuses ...Status) bool {
	for _, record := range r {
		if slices.Contains(statuses, record.Status) && record.resembles(p) {
			return true
		}
	}
	return false
}
