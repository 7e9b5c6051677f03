package evidence

import (
	"fmt"
	"path"
	"strings"
	"time"

	"example.com/st/evidence/wording"
)

// Records says how much of a log's conversation its reader could follow.
type Records struct {
	// Replied is set once a dated reply of the model was read.
	Replied bool `cbor:"1,keyasint,omitempty"`
	// Strange counts the records of no known shape since the last reply.
	Strange int `cbor:"2,keyasint,omitempty"`
	// SkillNamed is set when any such record spoke of loading a skill.
	SkillNamed bool `cbor:"3,keyasint,omitempty"`
	// CallMissed is set by a tool call or result that could not be read, and may have been a fire.
	CallMissed bool `cbor:"4,keyasint,omitempty"`
	// Last is the time of the latest reply or strange record.
	Last time.Time `cbor:"5,keyasint,omitzero"`
}

// StrangeRun is how many strange records after the last reply show that the format has
// changed. Fewer may be new bookkeeping, which agents often add.
const StrangeRun = 5

// MayHideFires reports whether the log has enough that was not understood for a fire to be missing or undated.
func (l *Log) MayHideFires() bool {
	r := l.Records
	for i := range l.Uses {
		if l.Uses[i].Time.IsZero() {
			return true
		}
	}
	return r.CallMissed || r.Strange >= StrangeRun || r.Strange > 0 && !r.Replied || r.SkillNamed && len(l.Uses) == 0
}

// LogTimes is when a log began and ended.
type LogTimes struct {
	_             struct{} `cbor:",toarray"`
	Key           string
	Started, Last Instant
}

// times goes by the log's records, and by the file's date only where they give no time.
func (l *Log) times() LogTimes {
	last := l.Records.Last
	if last.IsZero() && l.Cursor.Foreign {
		last = l.Written()
	}
	return LogTimes{Key: l.Key, Started: InstantOf(l.Started), Last: InstantOf(Later(last, l.Started))}
}

func (t LogTimes) inWindow(window Window) bool {
	return !t.Last.Time().Before(window.Start()) && window.Knows(earliest(t.Started, t.Last).Time())
}

// Understanding says how many of an agent's logs in the window were understood. Logs with no conversation are left out.
type Understanding struct {
	Recent              int `json:"logs_in_window"`
	RecentNotUnderstood int `json:"not_understood_in_window"`
}

// CountUnderstood counts the logs on record, and those that could not be read. A folder or database of logs
// that could not be listed counts as one recent log. Listed has the keys of the logs that exist now.
func CountUnderstood(places []*PlaceTotals, unread []Problem, listed []string, window Window) Understanding {
	var u Understanding
	strange := map[string]bool{}
	for _, problem := range unread {
		if problem.Path != "" && (problem.Written.IsZero() || !problem.Written.Before(window.Start())) {
			strange[problem.Path] = true
		}
	}
	for _, place := range places {
		u.Recent += place.RecentUnderstood
		for _, log := range place.NotUnderstood {
			if log.inWindow(window) {
				strange[log.Key] = true
			}
		}
	}
	u.RecentNotUnderstood = len(strange) - packedCopies(strange, listed)
	u.Recent += u.RecentNotUnderstood
	return u
}

// packedCopies counts the strange files that are named like an understood log plus a suffix, such as .gz.
func packedCopies(strange map[string]bool, listed []string) (n int) {
	copies := map[string]int{}
	for key := range strange {
		copies[strings.TrimSuffix(key, path.Ext(key))]++
	}
	for _, key := range listed {
		if len(copies) > 0 && !strange[key] {
			n += copies[key]
		}
	}
	return n
}

// Poor reports whether most logs were not understood, so that a lack of fires proves nothing.
func (u Understanding) Poor() bool { return 2*u.RecentNotUnderstood > u.Recent }

// Doubt is the sentence that says why the agent's skills cannot be called unused. It is empty if they can.
func (c *Coverage) Doubt(window Window) string {
	if !c.Poor() {
		return ""
	}
	return fmt.Sprintf("st could not read or understand %d of %s of %s from the last %s, so fires may be missing.",
		c.RecentNotUnderstood, wording.Count(c.Recent, "log"), c.Title, wording.Count(window.Days, "day"))
}
