package matrix

import (
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// overlap is the time for which another run could have read the files below some folders.
type overlap struct {
	run      string
	roots    []string
	from, to time.Time
}

// noteOverlap records the start or end of an overlap, and reports whether it is new. Two runs that start together both announce it.
func (j *judge) noteOverlap(event runs.Event) bool {
	i := slices.IndexFunc(j.overlaps, func(o overlap) bool { return o.run == event.ID })
	switch {
	case event.Kind == runs.EventOverlap && i < 0 && len(event.Details) > 0:
		j.overlaps = append(j.overlaps, overlap{run: event.ID, roots: event.Details[0].Values, from: event.Time})
	case event.Kind == runs.EventOverlapEnded && i >= 0:
		j.overlaps[i].to = event.Time
	default:
		return false
	}
	return true
}

// mayBeOtherRun reports whether another run may have made a read.
func (j *judge) mayBeOtherRun(at string, when time.Time) bool {
	return slices.ContainsFunc(j.overlaps, func(o overlap) bool {
		return !when.Before(o.from) && (o.to.IsZero() || !when.After(o.to)) && (evidence.WithinAny(at, o.roots) || evidence.WithinAny(j.Real(at), o.roots))
	})
}
