package discover

import (
	"slices"

	"example.com/st/agents/reach"
	"example.com/st/evidence/totals"
)

// DropUnreachable takes the paths that do not answer out of a search. It returns them, with those of the logs' folders.
func (s *Search) DropUnreachable(places []*totals.PlaceTotals) map[string]bool {
	unreachable := map[string]bool{}
	note := func(path string) bool {
		if reach.Check(path) == nil {
			return false
		}
		unreachable[path] = true
		return true
	}
	s.Fired, s.Roots = slices.DeleteFunc(s.Fired, note), slices.DeleteFunc(s.Roots, note)
	for _, place := range places {
		note(place.Dir)
	}
	return unreachable
}
