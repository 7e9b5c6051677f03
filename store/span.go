package store

import (
	"math/rand/v2"
	"time"

	"example.com/st/evidence"
)

// day counts the days since 1970, in UTC.
type day uint32

const secondsPerDay = 24 * 60 * 60

// lastDay is the last that a key has room for.
const lastDay = 1<<24 - 1

func dayOf(t time.Time) day { return day(min(max(t.Unix()/secondsPerDay, 0), lastDay)) }

func (d day) start() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// span is the days of a group of logs: of its first and last fact, and of the last write to a log.
// For most groups they are one day. Groups are stored in the order of their spans, and each span has its totals.
type span struct{ last, first, written day }

// spanSize is the length of a span in a key.
const spanSize = 9

func spanOf(logs []*evidence.Log) span {
	first, last, written := evidence.TimeRange(logs)
	return span{last: dayOf(last), first: dayOf(first), written: dayOf(written)}
}

func (s span) key() string {
	key := make([]byte, 0, spanSize)
	for _, d := range [...]day{s.last, s.first, s.written} {
		key = append(key, byte(d>>16), byte(d>>8), byte(d))
	}
	return string(key)
}

// parseSpan reads the span that a key starts with.
func parseSpan(key string) span {
	at := func(i int) day { return day(key[i])<<16 | day(key[i+1])<<8 | day(key[i+2]) }
	return span{last: at(0), first: at(3), written: at(6)}
}

// revision stands for the groups that a span has. It is random, so that no two states of any spans share one.
type revision uint64

// spans has the revision of each span that has a group, by agent and span.
const spans table[revision] = "spans"

// revise notes that the groups under a span's key have changed, which outdates every total that covers them.
func revise(tx *transaction, key string) {
	dayTotals.put(tx, key, nil)
	for range sessions.scan(tx, key, key) {
		spans.put(tx, key, new(revision(rand.Uint64())))
		return
	}
	spans.put(tx, key, nil)
}
