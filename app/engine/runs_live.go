package engine

import (
	"slices"

	"example.com/st/evidence"
)

// InProgress returns the runs in progress as they began, newest first. It reads no log, and does not open the store.
func (r *Runs) InProgress() (all []*evidence.Run) {
	for _, live := range r.Store.LiveRuns() {
		if plan, err := live.Plan(); err == nil && plan.Run.Ended.IsZero() && live.Held() {
			all = append(all, &plan.Run)
		}
	}
	slices.SortFunc(all, func(a, b *evidence.Run) int { return b.Started.Compare(a.Started) })
	return all
}
