package triggers

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"
)

// Record is what is kept of a test: no prompt, only a hash of each.
type Record struct {
	Version string         `cbor:"1,keyasint,omitempty"`
	Time    time.Time      `cbor:"2,keyasint"`
	Prompts []PromptRecord `cbor:"3,keyasint"`
}

// PromptRecord is one prompt's outcome on record.
type PromptRecord struct {
	_             struct{} `cbor:",toarray"`
	Hash          uint64
	Should, Fired bool
}

func (a *Attempt) record() PromptRecord {
	sum := sha256.Sum256([]byte(a.Query))
	return PromptRecord{Hash: binary.BigEndian.Uint64(sum[:]), Should: a.ShouldTrigger, Fired: a.Fired}
}

// Score counts the outcomes.
func (r Record) Score() (s Score) {
	for _, prompt := range r.Prompts {
		total, fired := &s.ShouldNotFire, &s.FalseFires
		if prompt.Should {
			total, fired = &s.ShouldFire, &s.Fired
		}
		*total++
		if prompt.Fired {
			*fired++
		}
	}
	if s.ShouldFire > 0 {
		s.Recall = new(float64(s.Fired) / float64(s.ShouldFire))
	}
	return s
}

// Series names the tests that can be compared with this one: those of the same skill by
// the same judge, which is the ranker or an agent's model.
func (t *Test) Series(judge string) string {
	if t.Agent == "" {
		return t.Path + "\x00" + judge
	}
	return t.Subject.Key() + "\x00" + judge
}

// keptVersions is how many versions of a skill keep their last test.
const keptVersions = 20

// Conclude scores the test and compares it with its series, oldest first. It returns the
// series to keep, which has the last test of each version.
func (t *Test) Conclude(series []Record, now time.Time) []Record {
	record := Record{Version: t.Version, Time: now}
	for i := range t.Prompts {
		if t.Prompts[i].Error == "" {
			record.Prompts = append(record.Prompts, t.Prompts[i].record())
		}
	}
	t.Score, t.Errors = record.Score(), len(t.Prompts)-len(record.Prompts)
	if len(record.Prompts) == 0 {
		return series
	}
	if last := len(series) - 1; last >= 0 {
		// If this test repeats the last one, compare with the version before, to show what the last edit did.
		if last > 0 && series[last].Version == t.Version && slices.Equal(series[last].Prompts, record.Prompts) {
			last--
		}
		t.compare(series[last], record)
	}
	series = append(slices.DeleteFunc(slices.Clone(series), func(r Record) bool { return r.Version == t.Version }), record)
	return series[max(0, len(series)-keptVersions):]
}

func (t *Test) compare(before, now Record) {
	fired := make(map[uint64]bool, len(before.Prompts))
	for _, prompt := range before.Prompts {
		fired[prompt.Hash] = prompt.Fired
	}
	t.Previous = &Previous{Version: before.Version, Time: before.Time, Score: before.Score(), SamePrompts: len(before.Prompts) == len(now.Prompts)}
	for i := range t.Prompts {
		if attempt := &t.Prompts[i]; attempt.Error == "" {
			was, tried := fired[attempt.record().Hash]
			attempt.Flipped = tried && was != attempt.Fired
			t.Previous.SamePrompts = t.Previous.SamePrompts && tried
		}
	}
}
