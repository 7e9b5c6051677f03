package totals

import (
	"cmp"
	"path"
	"strings"

	"example.com/st/evidence"
)

// LogTimes is when a log began and ended.
type LogTimes struct {
	_             struct{} `cbor:",toarray"`
	Key           string
	Started, Last evidence.UnixMillis
}

// timesOf goes by the log's records, and by the file's date only where they give no time.
func timesOf(l *evidence.Log) LogTimes {
	last := l.Format.Last
	if last.IsZero() && l.Cursor.NotUnderstood {
		last = l.Written()
	}
	return LogTimes{Key: l.Key, Started: evidence.UnixMillisOf(l.Started), Last: evidence.UnixMillisOf(evidence.Later(last, l.Started))}
}

func (t LogTimes) inWindow(window evidence.Window) bool {
	return !t.Last.Time().Before(window.Start()) && window.HasHappened(earliest(t.Started, t.Last).Time())
}

// UnderstoodCounts says how many of an agent's logs in the window were understood. Logs with no conversation are left out.
type UnderstoodCounts struct {
	Recent              int `json:"logs_in_window"`
	RecentNotUnderstood int `json:"not_understood_in_window"`
}

// CountUnderstood counts the logs on record, and those that could not be read. A folder or database of logs
// that could not be listed counts as one recent log. Listed has the keys of the logs that exist now.
func CountUnderstood(places []*PlaceTotals, unread []evidence.Problem, listed []string, window evidence.Window) UnderstoodCounts {
	var u UnderstoodCounts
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

// NewestNotUnderstood reports whether the two newest sessions in the window were not understood. That is
// how a change of format begins, long before most logs have it.
func NewestNotUnderstood(places []*PlaceTotals, window evidence.Window) bool {
	var understood evidence.UnixMillis
	for _, place := range places {
		understood = max(understood, place.LatestUnderstood)
	}
	newer := 0
	for _, place := range places {
		for _, log := range place.NotUnderstood {
			if log.inWindow(window) && cmp.Or(log.Started, log.Last) > understood {
				newer++
			}
		}
	}
	return newer >= 2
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
func (u UnderstoodCounts) Poor() bool { return 2*u.RecentNotUnderstood > u.Recent }
