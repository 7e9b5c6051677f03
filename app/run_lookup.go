package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/matrix"
)

// archiveAbandonedRuns archives the runs whose st is gone. It returns those that are still in
// the spool, judged as far as they have got: the ones in progress, and any that the archive refused.
func (c *console) archiveAbandonedRuns(prefix string) (spooled []*runs.Recording) {
	for _, live := range c.store.LiveRuns() {
		abandoned := live.Claim()
		plan, err := live.Plan()
		switch {
		case !abandoned && err == nil && strings.HasPrefix(live.ID, prefix):
			plan.Run.Result = evidence.VerdictRunning
			spooled = append(spooled, matrix.Judge(c.gather(live, *plan)))
		case !abandoned:
		case err != nil || c.archived(live.ID):
			_ = live.Remove() // killed before its agent started, or after it was saved
		default:
			if plan.Run.Ended.IsZero() {
				plan.Run.Result = evidence.VerdictInterrupted
			}
			recording := matrix.Judge(c.gather(live, *plan))
			if archiveRun(live, recording) != nil && strings.HasPrefix(live.ID, prefix) {
				spooled = append(spooled, recording)
			}
		}
	}
	return spooled
}

func (c *console) archived(id string) bool {
	found, _ := c.store.Runs(id)
	return len(found) > 0
}

// runs lists the runs whose ids start with prefix, newest first, those in progress included.
func (c *console) runs(prefix string) ([]*evidence.Run, error) {
	spooled := c.archiveAbandonedRuns(prefix)
	all, err := c.store.Runs(prefix)
	for _, recording := range spooled {
		if !slices.ContainsFunc(all, func(run *evidence.Run) bool { return run.ID == recording.ID }) {
			all = append(all, &recording.Run)
		}
	}
	slices.SortFunc(all, func(a, b *evidence.Run) int { return cmp.Or(b.Started.Compare(a.Started), strings.Compare(a.ID, b.ID)) })
	return all, err
}

// errNoRun is the answer to an id that no run has.
var errNoRun = errors.New("no such run")

// findRun returns the run whose id starts with prefix, or the latest for none.
func (c *console) findRun(prefix string) (*evidence.Run, error) {
	found, err := c.runs(strings.ToLower(prefix))
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 && prefix == "":
		return nil, fmt.Errorf("%w: none has been traced yet; try `st run claude`", errNoRun)
	case len(found) == 0:
		return nil, fmt.Errorf("%w: no id starts with %q; `st runs` lists them", errNoRun, prefix)
	case len(found) > 1 && prefix != "":
		return nil, fmt.Errorf("%q starts the ids of %d runs, such as %s and %s; give more of it", prefix, len(found), found[0].ID, found[1].ID)
	}
	return found[0], nil
}

// recording returns the run with that id whole. For one in progress, that is as far as it has got.
func (c *console) recording(id string) (recording *runs.Recording, err error) {
	if spooled := c.archiveAbandonedRuns(id); len(spooled) > 0 {
		recording = spooled[0]
	} else if recording, err = c.store.Recording(id); err != nil {
		return nil, err
	} else if recording == nil {
		return nil, fmt.Errorf("%w: %s has been removed", errNoRun, id)
	}
	recording.Snapshot, _ = c.store.Snapshot(id) // a spooled run shows without the store
	return recording, nil
}

// recordingOf returns the run that the user means, or else the logged session.
func (c *console) recordingOf(prefix string) (*runs.Recording, error) {
	run, err := c.findRun(prefix)
	if err == nil {
		return c.recording(run.ID)
	} else if prefix == "" || !errors.Is(err, errNoRun) {
		return nil, err
	}
	recording, err := c.sessionRecording(prefix)
	if recording == nil && err == nil {
		err = fmt.Errorf("no run or logged session has an id that starts with %q; `st runs` and `st history` list them", prefix)
	}
	return recording, err
}
