package evidence

import (
	"slices"
	"strconv"
	"time"
)

// GroupKeys name all that a log can share with another: its session, its subagents and its uses.
// Logs that are joined by links form a group, and groups can be counted apart from each other.
func (l *Log) GroupKeys() []string {
	links := make([]string, 0, 2+len(l.Uses))
	link := func(kind, id string) {
		if id != "" {
			links = append(links, kind+id)
		}
	}
	link("s", l.Session)
	link("s", l.Thread)
	for _, spawn := range l.Spawns {
		link("s", spawn.Thread)
		link("s", spawn.Session)
	}
	for i := range l.Indirect {
		if use := &l.Indirect[i]; use.Kind == HookPreload {
			link("u", use.ID)
		}
	}
	for _, uses := range [][]Use{l.Uses, l.LostUses} {
		for i := range uses {
			use := &uses[i]
			link("u", use.ID)
			// A copy that starts at a compaction can have a fire's last messages without the fire.
			if n := len(use.Messages); n > 0 && l.Main() && (use.Kind == ContinuedWork || len(l.Compactions) > 0) {
				link("m", strconv.FormatUint(uint64(use.Messages[n-1].ID), 36))
			}
		}
	}
	return links
}

// TimeRange returns the times of the first and the last fact in a group of logs, and when the last log was written.
func TimeRange(logs []*Log) (first, last, written time.Time) {
	take := func(t time.Time) { first, last = Earlier(first, t), Later(last, t) }
	for _, log := range logs {
		written = Later(written, log.Written())
		take(log.Started)
		take(log.Format.Last)
		for _, use := range slices.Concat(log.Uses, log.LostUses, log.Indirect) {
			take(use.Time)
		}
		for _, shown := range log.ListingsSent {
			take(shown.Time)
		}
		for _, spawn := range log.Spawns {
			take(spawn.Time)
		}
	}
	if first.IsZero() {
		take(written)
	}
	return first, last, written
}

// NeedsFullLogs reports whether a diagnosis needs more of a group than its totals: it was
// compacted, or it loaded two different files under one name.
func NeedsFullLogs(logs []*Log) bool {
	files := map[string]string{}
	for _, log := range logs {
		if len(log.Compactions) > 0 {
			return true
		}
		for _, use := range slices.Concat(log.Uses, log.LostUses) {
			if use.Kind != Fire || use.Path == "" {
				continue
			}
			if file := files[use.Name]; file != "" && file != use.Path {
				return true
			}
			files[use.Name] = use.Path
		}
	}
	return false
}
