package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/matrix"
	"example.com/st/evidence/wording"
	"example.com/st/store"
)

// Runs traces launches of agents, and keeps and finds their recordings.
type Runs struct {
	*Machine
	scanner *Scanner
}

// archiveAbandonedRuns archives the runs whose st is gone. It returns those that are still in
// the spool, judged as far as they have got: the ones in progress, and any that the archive refused.
func (r *Runs) archiveAbandonedRuns(prefix string) (spooled []*runs.Recording) {
	for _, live := range r.Store.LiveRuns() {
		abandoned := live.Claim()
		plan, err := live.Plan()
		switch {
		case !abandoned && err == nil && strings.HasPrefix(live.ID, prefix):
			plan.Run.Result = evidence.VerdictRunning
			spooled = append(spooled, matrix.Judge(r.gather(live, *plan)))
		case !abandoned:
		case err != nil || r.Archived(live.ID):
			_ = live.Remove() // killed before its agent started, or after it was saved
		default:
			if plan.Run.Ended.IsZero() {
				plan.Run.Result = evidence.VerdictInterrupted
			}
			recording := matrix.Judge(r.gather(live, *plan))
			if archiveRun(live, recording) != nil && strings.HasPrefix(live.ID, prefix) {
				spooled = append(spooled, recording)
			}
		}
	}
	return spooled
}

// Archived reports whether a run has left the spool for the archive.
func (r *Runs) Archived(id string) bool {
	found, _ := r.Store.Runs(id)
	return len(found) > 0
}

// List lists the runs whose ids start with prefix, newest first, those in progress included.
func (r *Runs) List(prefix string) ([]*evidence.Run, error) {
	spooled := r.archiveAbandonedRuns(prefix)
	all, err := r.Store.Runs(prefix)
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

// Find returns the run whose id starts with prefix, or for none the latest, of this machine's if it has any.
func (r *Runs) Find(prefix string) (*evidence.Run, error) {
	found, err := r.List(strings.ToLower(prefix))
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 && prefix == "":
		return nil, fmt.Errorf("%w: none has been traced yet; try `st run %s`", errNoRun, r.Agents[0].Name())
	case len(found) == 0:
		return nil, fmt.Errorf("%w: no id starts with %q; `st runs` lists them", errNoRun, prefix)
	case len(found) > 1 && prefix != "":
		return nil, wording.AmbiguousID("run", prefix, found[0].ID, found[1].ID)
	}
	if i := slices.IndexFunc(found, func(run *evidence.Run) bool { return !run.Imported() }); i >= 0 {
		return found[i], nil
	}
	return found[0], nil
}

// load returns the run with that id whole. For one in progress, that is as far as it has got.
func (r *Runs) load(id string) (recording *runs.Recording, err error) {
	if spooled := r.archiveAbandonedRuns(id); len(spooled) > 0 {
		recording = spooled[0]
	} else if recording, err = r.Store.Recording(id); err != nil {
		return nil, err
	} else if recording == nil {
		return nil, fmt.Errorf("%w: %s has been removed", errNoRun, id)
	}
	if recording.Imported() {
		recording.Notices = append(recording.Notices, importedNotice(recording.Dir))
	}
	recording.Snapshot, _ = r.Store.Snapshot(id) // a spooled run shows without the store
	return recording, nil
}

func importedNotice(path string) string {
	return "It was imported from the origin " + evidence.OriginOf(path) + ", and its paths are that machine's."
}

// Recording returns the run that the user means, or else the logged session.
func (r *Runs) Recording(prefix string) (*runs.Recording, error) {
	run, err := r.Find(prefix)
	if err == nil {
		return r.load(run.ID)
	} else if prefix == "" || !errors.Is(err, errNoRun) {
		return nil, err
	}
	recording, err := r.sessionRecording(prefix)
	if recording == nil && err == nil {
		err = fmt.Errorf("no run or logged session has an id that starts with %q; `st runs` and `st history` list them", prefix)
	}
	return recording, err
}

// archiveRun leaves the run in its spool if the archive cannot take it.
func archiveRun(live *store.LiveRun, recording *runs.Recording) error {
	if err := live.Store().KeepRun(recording); err != nil {
		live.Release()
		return err
	}
	_ = live.Remove() // if it stays, the next command finds it in the archive
	return nil
}
