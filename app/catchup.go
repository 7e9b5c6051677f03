package app

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/store"
)

// meter counts the bytes of logs that a scan has to read, and has read.
type meter struct {
	done, total atomic.Int64
}

func (m *meter) read() (done, total int64) { return m.done.Load(), m.total.Load() }

const (
	// thoroughBytes is the most new log for which every line is checked for damage. That
	// is ten times slower than skipping, so beyond it only lines that may hold a fact are.
	thoroughBytes = 16 << 20
	largeLog      = 4 << 20
	// batchTime is the most work that a killed scan loses.
	batchTime = 2 * time.Second
	// batchLogs bounds a commit, which holds several copies of what it writes.
	batchLogs = 512
)

// catchUp reads what is new in an agent's logs into the store, and returns all that is
// on record. If the store cannot be written the answer is still whole, and a problem says so.
// With a nil meter it only reads the store.
func (c *console) catchUp(agent agents.Agent, onRecord func(agent string) (store.Archive, error), meter *meter) (store.Archive, []evidence.Problem, error) {
	var sources []agents.Source
	var problems []evidence.Problem
	var listing sync.WaitGroup
	if meter != nil {
		listing.Go(func() { sources, problems = agent.Logs() })
	}
	archive, err := onRecord(agent.Name())
	listing.Wait()
	if err == nil && meter != nil {
		problems = append(problems, c.placeLogs(archive)...)
	}
	sources = slices.DeleteFunc(sources, func(s agents.Source) bool { return s.Unchanged(archive.Logs[s.Key], agent.Parser()) })
	if err != nil || len(sources) == 0 {
		return archive, problems, err
	}

	// The largest go first, so that no processor is left alone with one at the end. The
	// rest go in the store's order, in which a commit touches the fewest pages.
	slices.SortFunc(sources, func(a, b agents.Source) int {
		return cmp.Or(cmp.Compare(b.Size/largeLog, a.Size/largeLog), strings.Compare(a.Key, b.Key))
	})
	listings := agents.NewListings(archive.Listings)
	read, saved := make(chan store.Read, batchLogs), make(chan error)
	go func() { saved <- c.keepLogs(read, listings) }()
	logs := make([]*evidence.Log, len(sources))
	var pending int64
	unread := &evidence.Log{}
	for i, source := range sources {
		logs[i] = cmp.Or(archive.Logs[source.Key], unread)
		pending += max(0, source.Size-logs[i].Cursor.Offset)
	}
	meter.total.Add(pending)
	errs := make([]error, len(sources))
	agents.Parallel(len(sources), func(i int) {
		// A reading that fails half-way must leave the facts as they were.
		logs[i] = logs[i].Clone()
		from := logs[i].Cursor
		reading := &agents.Reading{
			Source: sources[i], Log: logs[i], Listings: listings,
			Thorough: pending <= thoroughBytes, Progress: func(n int64) { meter.done.Add(n) },
		}
		if errs[i] = reading.Run(agent, c.atlas); errs[i] == nil {
			archive.Horizons.Scrub(logs[i])
			read <- store.Read{Log: logs[i], From: from}
		}
	})
	close(read)
	for i, err := range errs {
		if err == nil {
			archive.Logs[sources[i].Key] = logs[i]
		} else if !skillfile.Absent(err) {
			problem := agents.Problem(sources[i].Key, err)
			problem.Written = time.Unix(0, sources[i].Modified)
			problems = append(problems, problem)
		}
	}
	if err := <-saved; err != nil {
		problems = append(problems, unsaved(err))
	}
	archive.Listings = listings.All()
	return archive, problems, nil
}

// placeLogs finds the projects of the logs whose folders were out of reach when they were read.
func (c *console) placeLogs(archive store.Archive) []evidence.Problem {
	var placed []store.Read
	for _, log := range archive.Logs {
		if log.Unplaced && c.atlas.Reaches(log.Dir) {
			from := log.Cursor
			c.atlas.Place(log)
			archive.Horizons.Scrub(log)
			placed = append(placed, store.Read{Log: log, From: from})
		}
	}
	for batch := range slices.Chunk(placed, batchLogs) {
		if err := c.store.Keep(batch, agents.NewListings(archive.Listings).Get); err != nil {
			return []evidence.Problem{unsaved(err)}
		}
	}
	return nil
}

func unsaved(err error) evidence.Problem {
	return evidence.Problem{Message: "this scan was not saved: " + err.Error()}
}

// keepLogs commits logs in batches as they are read, so that no reader waits for the disk.
// It stops for good after a failure, which may have been a long wait for the lock.
func (c *console) keepLogs(read <-chan store.Read, listings *agents.Listings) (err error) {
	var batch []store.Read
	due := time.Now().Add(batchTime)
	commit := func() {
		if err == nil && len(batch) > 0 {
			err = c.store.Keep(batch, listings.Get)
		}
		batch, due = nil, time.Now().Add(batchTime)
	}
	for log := range read {
		batch = append(batch, log)
		if len(batch) >= batchLogs || time.Now().After(due) {
			commit()
		}
	}
	commit()
	return err
}
