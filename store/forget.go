package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"example.com/st/evidence"
	"example.com/st/evidence/trial"
)

// horizons has one value, under the table's own name.
const horizons Table[evidence.Horizons] = "horizons"

func horizonsIn(tx *Tx) (evidence.Horizons, error) {
	all, err := horizons.Get(tx, string(horizons))
	if all == nil {
		return nil, err
	}
	return *all, nil
}

// Horizons returns what the user has had st forget.
func (s *Store) Horizons() (all evidence.Horizons, err error) {
	err = s.View(func(tx *Tx) error {
		all, err = horizonsIn(tx)
		return err
	})
	return all, err
}

// errRollBack leaves the open file as it was.
var errRollBack = errors.New("rolled back")

// Forget removes what lies beyond a horizon and rewrites the file, whose free pages
// would otherwise still hold it. With preview set it only counts. A log for which
// exists is false leaves no cursor behind.
func (s *Store) Forget(horizon evidence.Horizon, exists func(agent, key string) bool, preview bool) (evidence.Loss, error) {
	f := &forgetting{horizon: evidence.Horizons{horizon}, exists: exists, store: s}
	err := s.Update(func(tx *Tx) error {
		f.tx = tx
		all, err := horizonsIn(tx)
		err = errors.Join(err, horizons.Put(tx, string(horizons), new(append(all, horizon))), f.logs(), f.runs(), f.reports(), f.cronRuns(), f.memory(), f.versions(), f.patterns())
		if err == nil && !preview {
			err = s.replaceWithCopy(tx.tx)
		}
		return cmp.Or(err, errRollBack)
	})
	if errors.Is(err, errRollBack) {
		err = nil
	}
	return f.loss, err
}

// replaceWithCopy puts what a transaction holds in the place of its file, in one step, so
// that a kill leaves all or nothing forgotten. Whoever waits for the lock then opens the new file.
func (s *Store) replaceWithCopy(tx *bbolt.Tx) error {
	draft := s.Path() + ".copy"
	_ = os.Remove(draft) // left by a killed st
	fresh, err := bbolt.Open(draft, 0o600, &bbolt.Options{NoSync: true})
	if err != nil {
		return err
	}
	err = tx.ForEach(func(name []byte, from *bbolt.Bucket) error {
		return fresh.Update(func(tx *bbolt.Tx) error {
			to, err := tx.CreateBucket(name)
			if err != nil {
				return err
			}
			to.FillPercent = 1
			return from.ForEach(to.Put)
		})
	})
	if err = errors.Join(err, fresh.Sync(), fresh.Close()); err == nil {
		err = os.Rename(draft, s.Path())
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

type forgetting struct {
	tx      *Tx
	horizon evidence.Horizons
	exists  func(agent, key string) bool
	store   *Store
	loss    evidence.Loss
}

// drop counts and removes the values of a table that the horizon covers.
func drop[T any](f *forgetting, table Table[T], count *int, where func(key string, value *T) (dir string, at time.Time)) error {
	return table.DeleteFunc(f.tx, func(key string, value *T) bool {
		covered := f.horizon.Cover(where(key, value))
		if covered {
			*count++
		}
		return covered
	})
}

// rewrite stores the values of a table for which change returns true.
func rewrite[T any](tx *Tx, table Table[T], change func(key string, value *T) bool) error {
	changed := map[string]*T{}
	err := table.Each(tx, "", func(key string, value *T) {
		if change(key, value) {
			changed[key] = value
		}
	})
	for key, value := range changed {
		err = errors.Join(err, table.Put(tx, key, value))
	}
	return err
}

func (f *forgetting) logs() error {
	sessions, fires, shown, since := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]time.Time{}
	err := rewrite(f.tx, logs, func(key string, log *evidence.Log) bool {
		agent, _, _ := strings.Cut(key, "/")
		for _, use := range slices.Concat(log.Uses, log.Lost) {
			if use.Kind == evidence.Fire && f.horizon.Cover(log.Project, use.Time) {
				fires[agent+use.ID] = true
			}
		}
		session, before, had := log.Session, f.horizon.For(log.Project), len(log.Reports)
		scrubbed := f.horizon.Scrub(log)
		f.loss.Reports += had - len(log.Reports)
		if scrubbed {
			since[key], sessions[session] = before, true
		}
		for _, showing := range log.Shown {
			shown[listingKey(agent, showing.Listing)] = true
		}
		return scrubbed
	})
	delete(sessions, "")
	f.loss.Sessions, f.loss.Fires = len(sessions), len(fires)
	return errors.Join(err,
		logs.DeleteFunc(f.tx, func(key string, log *evidence.Log) bool {
			agent, path, _ := strings.Cut(key, "/")
			return log.Forgotten() && !f.exists(agent, path)
		}),
		listings.DeleteFunc(f.tx, func(key string, _ *evidence.Listing) bool { return !shown[key] }),
		rewrite(f.tx, trails, func(key string, trail *evidence.Trail) bool { return trail.DropBefore(since[key]) }),
		trails.DeleteFunc(f.tx, func(key string, trail *evidence.Trail) bool { return !since[key].IsZero() && len(trail.Steps) == 0 }))
}

func listingKey(agent string, id evidence.ListingID) string {
	return fmt.Sprintf("%s/%016x", agent, uint64(id))
}

func (f *forgetting) runs() error {
	return errors.Join(
		drop(f, runs, &f.loss.Runs, func(_ string, run *evidence.Run) (string, time.Time) { return run.Project, run.Started }),
		recordings.DeleteFunc(f.tx, func(id string, _ *evidence.Recording) bool { return !runs.Has(f.tx, id) }),
		snapshots.DeleteFunc(f.tx, func(id string, _ *evidence.Snapshot) bool { return !runs.Has(f.tx, id) && !f.store.Live(id).Held() }),
		dropUnusedContents(f.tx))
}

func (f *forgetting) reports() error {
	return errors.Join(
		drop(f, reports, &f.loss.Reports, func(_ string, r *evidence.SelfReport) (string, time.Time) { return r.Project, r.Time.Time() }),
		rewrite(f.tx, reportFiles, func(_ string, file *evidence.ReportFile) bool {
			had := len(file.Reports)
			file.Reports = f.horizon.ScrubReports(file.Reports)
			f.loss.Reports += had - len(file.Reports)
			return len(file.Reports) < had
		}))
}

func (f *forgetting) cronRuns() error {
	dirs := map[string]string{}
	return errors.Join(
		jobs.Each(f.tx, "", func(_ string, job *evidence.Job) { dirs[job.ID] = job.Dir }),
		drop(f, jobRuns, &f.loss.CronRuns, func(_ string, run *evidence.JobRun) (string, time.Time) { return dirs[run.Job], run.Started.Time() }),
		jobs.DeleteFunc(f.tx, func(key string, job *evidence.Job) bool {
			left := false
			_ = jobRuns.Each(f.tx, key+"/", func(string, *evidence.JobRun) { left = true }) // read whole just above
			return job.Removed && !left && !f.horizon.For(job.Dir).IsZero()
		}))
}

func (f *forgetting) memory() error {
	return drop(f, memoryShifts, &f.loss.MemoryChanges, func(_ string, shift *evidence.Shift) (string, time.Time) { return shift.Path, shift.Time() })
}

// versions forgets skills' old descriptions and their tests. Both are keyed by a skill's key, which names its project.
func (f *forgetting) versions() error {
	project := func(key string) string { return append(strings.Split(key, "\x00"), "", "")[2] }
	return errors.Join(
		rewrite(f.tx, editions, func(key string, seen *[]evidence.Edition) bool {
			had := len(*seen)
			*seen = slices.DeleteFunc(*seen, func(e evidence.Edition) bool { return f.horizon.Cover(project(key), e.Since) })
			return len(*seen) < had
		}),
		editions.DeleteFunc(f.tx, func(_ string, seen *[]evidence.Edition) bool { return len(*seen) == 0 }),
		rewrite(f.tx, tests, func(key string, series *[]trial.Record) bool {
			had := len(*series)
			*series = slices.DeleteFunc(*series, func(r trial.Record) bool { return f.horizon.Cover(project(key), r.Time) })
			f.loss.Tests += had - len(*series)
			return len(*series) < had
		}),
		tests.DeleteFunc(f.tx, func(_ string, series *[]trial.Record) bool { return len(*series) == 0 }))
}
