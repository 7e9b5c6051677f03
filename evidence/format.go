package evidence

import "time"

// FormatCheck says how much of a log's conversation its reader could follow.
type FormatCheck struct {
	// Replied is set once a dated reply of the model was read.
	Replied bool `cbor:"1,keyasint,omitempty"`
	// Unrecognized counts the records of no known shape since the last reply.
	Unrecognized int `cbor:"2,keyasint,omitempty"`
	// SkillNamed is set when any such record spoke of loading a skill.
	SkillNamed bool `cbor:"3,keyasint,omitempty"`
	// CallMissed is set by a tool call or result that could not be read, and may have been a fire.
	CallMissed bool `cbor:"4,keyasint,omitempty"`
	// Last is the time of the latest reply or strange record.
	Last time.Time `cbor:"5,keyasint,omitzero"`
}

// MaxUnrecognized is how many strange records after the last reply show that the format has
// changed. Fewer may be new bookkeeping, which agents often add.
const MaxUnrecognized = 5

// MayHideFires reports whether the log has enough that was not understood for a fire to be missing or undated.
func (l *Log) MayHideFires() bool {
	r := l.Format
	for i := range l.Uses {
		if l.Uses[i].Time.IsZero() {
			return true
		}
	}
	return r.CallMissed || r.Unrecognized >= MaxUnrecognized || r.Unrecognized > 0 && !r.Replied || r.SkillNamed && len(l.Uses) == 0
}
