package app

import (
	"cmp"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/parallel"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// trailBatch is how many logs' steps are committed together.
const trailBatch = 512

// trails returns the steps of logs from a survey, of any agents, in the same order. It
// reads only the logs that changed since their steps were stored, and a log that is
// gone keeps the steps that were read while it lasted. A step that several of the
// given logs hold is left in the first; pass a fork together with its origin.
func (c *console) trails(logs []*evidence.Log) ([]*evidence.Trail, []evidence.Problem, error) {
	trails, err := c.store.Trails(logs)
	if err != nil {
		return nil, nil, err
	}
	meter := &meter{}
	stale := slices.DeleteFunc(slices.Clone(trails), (*evidence.Trail).Current)
	slices.SortFunc(stale, func(a, b *evidence.Trail) int { return cmp.Compare(b.Log.Cursor.Size, a.Log.Cursor.Size) })
	for _, trail := range stale {
		meter.total.Add(trail.Log.Cursor.Size)
	}
	if len(stale) > 0 {
		defer c.showProgress(meter)()
	}
	var problems []evidence.Problem
	var unkept error
	listings := &logfile.Listings{}
	for batch := range slices.Chunk(stale, trailBatch) {
		errs := make([]error, len(batch))
		parallel.Parallel(len(batch), func(i int) { errs[i] = c.retrace(batch[i], listings, meter) })
		var read []*evidence.Trail
		for i, err := range errs {
			if err == nil {
				read = append(read, batch[i])
			} else if !skillfile.Absent(err) {
				problems = append(problems, disk.Problem(batch[i].Log.Key, err))
			}
		}
		if len(read) > 0 && unkept == nil {
			unkept = c.store.KeepTrails(read)
		}
	}
	if unkept != nil {
		problems = append(problems, unsaved(unkept))
	}
	for _, trail := range trails {
		trail.Relocate()
	}
	evidence.DropCopies(trails)
	return trails, problems, nil
}

// retrace reads a trail's log again, as far as the log's facts reach.
func (c *console) retrace(trail *evidence.Trail, listings *logfile.Listings, meter *meter) error {
	log := trail.Log
	agent, err := c.agent(log.Agent)
	if err != nil {
		return err
	}
	if trail.Parser > agent.Parser() {
		return nil // an older parser never overrules a newer one
	}
	fresh := evidence.Trail{Log: log, Size: log.Cursor.Size, Modified: log.Cursor.Modified, Parser: agent.Parser()}
	reading := &logfile.Reading{
		Source: logfile.SourceOf(log), Log: &evidence.Log{},
		Listings: listings, Visit: fresh.Add, Progress: func(n int64) { meter.done.Add(n) },
	}
	if err := reading.Run(agent, c.atlas); err != nil {
		return err
	}
	fresh.Turn = reading.Turn
	fresh.Inherit(trail)
	if log.Cursor.Scrubbed {
		fresh.DropBefore(log.Started)
	}
	*trail = fresh
	return nil
}
